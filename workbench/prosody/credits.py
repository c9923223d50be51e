"""Tells a poem's title from its author's name."""

import re
from collections.abc import Iterable

from workbench.prosody.cleaning import tidy

_LABEL = re.compile(
    r"(?:^|(?<=[\s,，;；]))【?"
    r"(?:(?P<title>[题題]目|[标標诗詩][题題]|title)|(?P<name>作者|姓名|[学學]生|author|name)|班[级級]|[学學][号號]|朝代)"
    r"\s*[:：】]",
    re.IGNORECASE,
)
_SIGNED = re.compile(r"\s*(?:—+|--+|文\s*/|[唐宋元明清][代朝]?\s*[·•・:：](?=\s*\S{2,4}\s*$))")
_QUOTED = re.compile(r"《((?:[^《》]|《[^《》]*》)*)》(\s*[(（]?其[一二三四五六七八九十]+[)）]?)?")
# 读《红楼梦》有感 names a book, and is itself the title.
_ABOUT_A_BOOK = re.compile(r"(?:^|[\s·])[重再夜]?[读讀题題观觀咏詠]《")
_ORNAMENT = re.compile(r"^\d+\s*[.、．)）]\s*(?=\D)|^\*\*(.*)\*\*$|^[【〖]([^】〗]*)[】〗]$")


def is_marked(row: str) -> bool:
    """Whether a row says of itself that it is a title or a name."""
    row = row.strip()
    if row.startswith("《"):
        return "》" in row and not {*",，。"} & {*row.rpartition("》")[2]}
    return row.startswith("#") or bool(_SIGNED.match(row) or _LABEL.match(row))


def is_signature(heading: str) -> bool:
    return heading.lstrip().startswith(("—", "--"))


def sort_headings(headings: Iterable[str]) -> tuple[list[str], list[str], list[str]]:
    """Those marked as titles, those marked as names, and the rest. A class or a student number is dropped."""
    titles, names, unmarked = [], [], []
    for heading in map(tidy, headings):
        labels = list(_LABEL.finditer(heading))
        for label, following in zip(labels, [*labels[1:], None], strict=False):
            value = heading[label.end() : following and following.start()].strip(" ,，;；")
            if label["title"]:
                titles.append(quoted[1] if (quoted := _QUOTED.fullmatch(value)) else value)
            elif label["name"]:
                names.append(value)
        rest = _ORNAMENT.sub(lambda found: found[1] or found[2] or "", heading[: labels[0].start() if labels else None])
        if not _ABOUT_A_BOOK.search(rest) and (quoted := _QUOTED.search(rest)):
            titles.append(quoted[1] + (quoted[2] or ""))
            names.append(_name(f"{rest[: quoted.start()]} {rest[quoted.end() :]}".lstrip("#")))
        elif rest.startswith("#"):
            titles.append(rest.lstrip("#"))
        elif _SIGNED.match(rest) or rest.endswith((":", "：")):
            names.append(_name(rest))
        else:
            unmarked.append(rest)
    return _filled(titles), _filled(names), _filled(unmarked)


def title_and_author(headings: Iterable[str], below: Iterable[str] = ()) -> tuple[str, str]:
    """Failing a marked title, it is the first heading above the poem that is not marked as a name."""
    titles, names, unmarked = sort_headings(headings)
    later_titles, later_names, signed = sort_headings(below)
    titles += later_titles
    if not titles and unmarked:
        titles.append(unmarked.pop(0))
    return " ".join(titles), " ".join(names + unmarked + later_names + signed)


def _name(text: str) -> str:
    signed = _SIGNED.match(text)
    return text[signed.end() if signed else 0 :].strip(" :：")


def _filled(texts: list[str]) -> list[str]:
    return [" ".join(words) for text in texts if (words := text.split())]
