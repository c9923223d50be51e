"""The 106 rhymes of 平水韵, and the parts of 词林正韵 that make some of them neighbours."""

_BY_TONE = (
    ("平", "東冬江支微魚虞齊佳灰真文元寒刪"),
    ("平", "先蕭肴豪歌麻陽庚青蒸尤侵覃鹽咸"),
    ("上", "董腫講紙尾語麌薺蟹賄軫吻阮旱潸銑篠巧皓哿馬養梗迥有寢感琰豏"),
    ("去", "送宋絳寘未御遇霽泰卦隊震問願翰諫霰嘯效號箇禡漾敬徑宥沁勘豔陷"),
    ("入", "屋沃覺質物月曷黠屑藥陌錫職緝合葉洽"),
)
_PARTS = """東冬董腫送宋 江陽講養絳漾 支微齊灰紙尾薺賄寘未霽泰隊 魚虞語麌御遇 佳灰蟹賄泰卦隊 真文元軫吻阮震問願
元寒刪先阮旱潸銑願翰諫霰 蕭肴豪篠巧皓嘯效號 歌哿箇 佳麻馬卦禡 庚青蒸梗迥敬徑 尤有宥 侵寢沁 覃鹽咸感琰豏勘豔陷
屋沃 覺藥 質陌錫職緝 物月曷黠屑葉 合洽"""


def numeral(number: int) -> str:
    """1 to 99 in Chinese."""
    digits = ("", *"一二三四五六七八九")
    tens, units = divmod(number, 10)
    return (digits[tens] if tens > 1 else "") + ("十" if tens else "") + digits[units]


# name -> 平, 上, 去 or 入
RHYMES = {numeral(index) + name: tone for tone, names in _BY_TONE for index, name in enumerate(names, 1)}
PARTS = {rhyme: frozenset(index for index, part in enumerate(_PARTS.split()) if rhyme[-1] in part) for rhyme in RHYMES}

_SIMPLER = str.maketrans(
    "東魚齊刪蕭陽鹽腫講紙語薺賄軫銑篠馬養寢絳隊問願諫嘯號箇禡徑豔覺質藥錫職緝葉",
    "东鱼齐删萧阳盐肿讲纸语荠贿轸铣筱马养寝绛队问愿谏啸号个祃径艳觉质药锡职缉叶",
)


def rhyme_label(name: str) -> str:
    """A rhyme's name in the interface's simplified script."""
    return name.translate(_SIMPLER)
