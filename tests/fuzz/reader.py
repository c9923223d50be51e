"""python -m tests.fuzz.reader [--seconds N] [--first-seed N]

Any file gives verdicts or refusals, and damage to one poem never costs the sound poem that follows it.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

from tests.fuzz.campaign import campaign, mutated
from workbench.cli.output import report_record, report_text
from workbench.corpus.classics import classics
from workbench.errors import RefusalError
from workbench.prosody.books import BOOKS
from workbench.prosody.cells import cells_of
from workbench.prosody.checker import check
from workbench.prosody.collection import read_files
from workbench.prosody.tables import has_header
from workbench.prosody.text import Verse, loose_lines, read_verse
from workbench.teaching.marking import mark, marks_csv

CASES = Path(__file__).parents[1] / "cases" / "typed-input.jsonl"
TYPED = [json.loads(row)["text"] for row in CASES.read_text(encoding="utf-8").splitlines()]
PIECES = [
    *"，。？、：；,.;:!\"'“”《》（）()[]【】{}<>#*_-—…·/|=%$々〻〇①看重一不仄平a1ā",
    *" \t\t\n\n\n\r\0\x0c\x1b\ufeff\u200b\u3000\u2028",
    *(
        "\n\n",
        "——",
        "姓名",
        "题目：",
        "作者:",
        "诗",
        "注：",
        "第一句",
        "2024-03-05",
        "第1页",
        "其一",
        "\U0002b6db",
        "😊",
    ),
]
LAYOUTS = (
    "《{title}》 {author}\n{poem}\n\n",
    "{title}\n{author}\n{poem}\n",
    "{author}：{poem}\n",
    "{poem}\n——{author}\n",
)
TABLES = {"姓名,题目,诗\n": '{author},{title},"{poem}"\n', "Name\tPoem\n": "{author}\t{poem}\n", "": "{title};{poem}\n"}
LAST = Verse(("长江悲已滞", "万里念将归", "况属高风晚", "山山黄叶飞"), "山中", "王勃")


def sample(chance):
    if chance.random() < 0.3:
        return chance.choice(TYPED)
    header, layout = chance.choice([*TABLES.items(), *(("", layout) for layout in LAYOUTS)])
    between = chance.choice(("，", "。\n", "\n", " ", "", ",", "\n\n"))
    poems = chance.sample(classics(), chance.randint(1, 3))
    return header + "".join(layout.format(title=p.title, author=p.author, poem=between.join(p.lines)) for p in poems)


def trial(chance, folder):
    anything = chr(chance.choice((chance.randrange(0xD800), chance.randrange(0xE000, 0x32000))))
    text, book = mutated(sample(chance), [*PIECES, *anything * 8], chance), chance.choice(BOOKS)
    assert len(cells_of(check(lines := loose_lines(text), book))) == len(lines)
    with suppress(RefusalError):
        verse = read_verse(text, blanks=True)
        assert {len(line) for line in verse.lines} in ({5}, {7})
    file = folder / chance.choice(("poems.txt", "poems.txt", "poems.csv"))
    text += f"\n\n\n《{LAST.title}》 {LAST.author}\n{'，'.join(LAST.lines)}。"
    file.write_bytes(text.encode())
    marks = [mark(submission, book) for submission in read_files([file])]
    assert marks_csv(marks).count(b"\r\n") > len(marks) > 0
    for submission, report in marks:
        if report:
            assert list(map(len, report_record(report)["tones"])) == list(map(len, submission.verse.lines))
            assert all(line in report_text(report) for line in submission.verse.lines)
        else:
            assert str(submission.refusal)
    if file.suffix == ".txt" and not has_header(text):
        assert marks[-1].submission.verse == LAST
    return "all read" if all(report for _, report in marks) else "some refused"


if __name__ == "__main__":
    sys.exit(campaign(trial))
