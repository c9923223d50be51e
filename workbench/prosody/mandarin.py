"""The two modern rhyme books, which follow from a syllable's final and tone."""

import re

from workbench.prosody.pingshui import numeral

_GROUPS = {
    "xinyun": "麻 a ia ua;波 o e uo;皆 ie üe;开 ai uai;微 ei uei;豪 ao iao;尤 ou iou;寒 an ian uan üan;"
    "文 en in uen ün;唐 ang iang uang;庚 eng ing ueng ong iong;齐 i er ü;支 -i;姑 u",
    "tongyun": "啊 a ia ua;喔 o uo;鹅 e ie üe;衣 i -i;乌 u;迂 ü;哀 ai uai;欸 ei uei;熬 ao iao;欧 ou iou;"
    "安 an ian uan üan;恩 en in uen ün;昂 ang iang uang;英 eng ing ueng;雍 ong iong;儿 er",
}
# book -> final -> rhyme
RHYME_OF_FINAL = {
    book: {
        final: numeral(index) + group[0]
        for index, group in enumerate(groups.split(";"), 1)
        for final in group.split()[1:]
    }
    for book, groups in _GROUPS.items()
}
_SPELLINGS = (
    (r"^(?:[zcs]h?|r)i$", "-i"),
    (r"^[yjqx]u", "ü"),
    (r"^yi?", "i"),
    (r"^wu?", "u"),
    (r"^(?:[zcs]h|[bpmfdtnlgkhjqxrzcs])", ""),
    (r"v", "ü"),
    (r"^iu$", "iou"),
    (r"^u([in])$", r"ue\1"),
)


def final_of(syllable: str) -> str:
    """The final of a numbered syllable, its spelling restored: `liu2` has iou, `xue3` has üe."""
    final = syllable[:-1]
    for written, spoken in _SPELLINGS:
        final = re.sub(written, spoken, final)
    return final


def is_level(syllable: str) -> bool:
    return syllable[-1] in "12"
