"""Writes resources/rhymes/readings.tsv: each character's rhymes, usage counts and Mandarin syllables."""

from collections import Counter, defaultdict

from pypinyin.contrib.tone_convert import to_tone3
from pypinyin.phrases_dict import phrases_dict
from pypinyin.pinyin_dict import pinyin_dict

from workbench.corpus.poems import CorpusPoem
from workbench.corpus.scripts import fold_variants
from workbench.prosody.books import READINGS
from workbench.prosody.mandarin import RHYME_OF_FINAL, final_of, is_level
from workbench.prosody.pingshui import RHYMES
from workbench.rebuild.opencc_tables import opencc_table
from workbench.rebuild.rhymes import Table, guangyun_readings, pooled_readings
from workbench.rebuild.usage import count_usage

# Classical readings that pypinyin lacks and that no rule gives.
_IRREGULAR = {
    (character, rhyme): [syllable]
    for characters, rhyme, syllable in (
        ("還还", "一先", "xuan2"),
        ("不", "十一尤", "fou1"),
        ("行", "二十四敬", "xing4"),
        ("治", "四支", "chi2"),
        ("衰", "十灰", "cui1"),
    )
    for character in characters
}


def write_readings(poems: list[CorpusPoem]) -> None:
    listed, forms = pooled_readings()
    usage = count_usage(poems, listed)
    every = {chr(code): _numbered(syllables.split(",")) for code, syllables in pinyin_dict.items()}
    in_words = _word_readings(every)
    finals = _typical_finals(listed, every)
    unverified = guangyun_readings()
    twins = _twins(listed)
    rows = []
    for character in sorted({*listed, *unverified, *in_words}):
        counted = {twin for form in forms.get(character, {character}) for twin in twins.get(form, {form})}
        counts = sum((usage[form] for form in counted), Counter[str]())
        rhymes = sorted(listed.get(character) or unverified.get(character, []), key=lambda r: -counts[r])
        common, rare = in_words.get(character, []), every.get(character, [])
        classical = " ".join(
            f"{rhyme}:{counts[rhyme]}:{','.join(_retoned(syllable, rhyme, rhymes) for syllable in agreeing)}"
            for rhyme in rhymes
            for agreeing in [_IRREGULAR.get((character, rhyme)) or _agreeing(rhyme, finals[rhyme], common, rare)]
        )
        tallies = " ".join(str(counts[key]) for key in ("innerP", "innerZ", "endP", "endZ"))
        source = "" if listed.get(character) or not rhymes else "廣韻"
        rows.append(f"{character}\t{classical}\t{source}\t{tallies if counts else ''}\t{' '.join(common)}\n")
    READINGS.write_text("".join(rows), encoding="utf-8", newline="\n")


def _twins(listed: Table) -> dict[str, set[str]]:
    """Variant forms with the very same readings (為, 爲), which are counted together."""
    groups: dict[tuple[str, frozenset[str]], set[str]] = defaultdict(set)
    for character, rhymes in listed.items():
        groups[fold_variants(character), frozenset(rhymes)].add(character)
    return {character: group for group in groups.values() for character in group}


def _numbered(syllables: list[str]) -> list[str]:
    """Without neutral tones and interjections such as `ng`, which no book places."""
    numbered = (str(to_tone3(syllable)) for syllable in syllables)
    return [s for s in numbered if s[-1].isdigit() and final_of(s) in RHYME_OF_FINAL["xinyun"]]


def _word_readings(every: Table) -> Table:
    """The first reading, then those in dictionary words, which are in simplified script."""
    used: dict[str, Counter[str]] = defaultdict(Counter)
    for word, syllables in phrases_dict.items():
        for character, options in zip(word, syllables, strict=True):
            used[character].update(options[:1])
    simplified = opencc_table("TSCharacters")
    table = {}
    for character, own in every.items():
        counts = sum((used[form] for form in {character, *simplified.get(character, ())}), Counter[str]())
        found = [s for s in _numbered([s for s, _ in counts.most_common()]) if s in own]
        if own:
            table[character] = list(dict.fromkeys([own[0], *found]))
    # Their other tones come only from sandhi, which depends on the next syllable.
    return table | {"一": ["yi1"], "不": ["bu4"]}


def _typical_finals(listed: Table, every: Table) -> dict[str, set[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for character, rhymes in listed.items():
        if len(rhymes) == 1 and every.get(character):
            counts[rhymes[0]][final_of(every[character][0])] += 1
    return {
        rhyme: {final for final, seen in counts[rhyme].items() if seen >= max(1, counts[rhyme].total() / 40)}
        for rhyme in RHYMES
    }


def _agreeing(rhyme: str, finals: set[str], common: list[str], rare: list[str]) -> list[str]:
    """The Mandarin syllables that descend from a classical reading, or else the nearest."""
    # 入声 scattered over all four tones, and voiced 上声 became the fourth.
    tones = {"平": "12", "上": "34", "去": "4", "入": "1234"}[RHYMES[rhyme]]

    def agreement(syllable: str) -> tuple[bool, bool, bool, bool, bool]:
        same_side = RHYMES[rhyme] == "入" or is_level(syllable) == (RHYMES[rhyme] == "平")
        known = any(syllable[:-1] == usual[:-1] for usual in common)
        fits = final_of(syllable) in finals
        return same_side and (fits or known), fits and known, syllable in common, fits, syllable[-1] in tones

    if any(final_of(syllable) in finals for syllable in common):
        rare = [syllable for syllable in rare if any(syllable[:-1] == usual[:-1] for usual in common)]
    syllables = list(dict.fromkeys(common + rare))
    return [s for s in syllables if agreement(s) == max(map(agreement, syllables))]


def _retoned(syllable: str, rhyme: str, rhymes: list[str]) -> str:
    """Where Mandarin kept only a polyphone's other tone, the syllable that reciters use: 思 sì, 骑 jì, 醒 xīng."""
    level = RHYMES[rhyme] == "平"
    has_both = len({RHYMES[other] == "平" for other in rhymes}) > 1
    if not has_both or RHYMES[rhyme] == "入" or is_level(syllable) == level:
        return syllable
    if level:
        return syllable[:-1] + ("2" if syllable[0] in "mnlrwy" else "1")
    if syllable[-1] == "2":  # an old voiced initial, which is aspirated only in 平
        syllable = syllable[0].translate(str.maketrans("ptkqc", "bdgjz")) + syllable[1:]
    return syllable[:-1] + ("3" if RHYMES[rhyme] == "上" else "4")
