import pytest

from workbench.prosody.checker import check
from workbench.prosody.explaining import template_names
from workbench.prosody.metre import judgements
from workbench.prosody.schemes import SCHEMES, line_types


@pytest.mark.parametrize(
    ("line_type", "tones", "kinds"),
    [
        ("B", "平平仄仄平", set()),
        ("B", "平平平仄平", set()),
        ("B", "仄平仄仄平", {"guping"}),
        ("B", "平仄仄平仄仄平", {"guping"}),  # a level first character does not help
        ("B", "仄平平仄平", {"zijiu"}),
        ("C", "仄平平仄仄", set()),
        ("C", "平平仄平仄", {"teao"}),
        ("C", "平平平平仄", {"shiti"}),  # half a swap
        ("C", "平平仄仄仄", {"sanzewei"}),
        ("D", "仄仄平平平", {"sanpingwei"}),
        ("D", "平仄仄平平", set()),
        ("A", "仄仄仄平仄", {"xiaoao"}),
        ("A", "仄仄平平平", set()),  # the wrong ending is the rhyme's business
    ],
)
def test_line_has_only_the_listed_findings(line_type, tones, kinds):
    pattern = tones.replace("平", "P").replace("仄", "Z")
    faults, licences, cautions, _ = judgements(line_type, len(pattern), True)[pattern]
    assert {kind for kind, _ in faults + licences + cautions} == kinds


def test_daao_is_open_only_to_the_first_line_of_a_couplet():
    assert judgements("A", 5, True)["ZZPZZ"].needs_rescue
    assert judgements("A", 5, False)["ZZPZZ"].faults == (("shiti", 3),)


def test_templates_are_the_textbook_ones():
    assert [template_names(t, 5) for t in "ABCD"] == ["中仄平平仄", "平平中仄平", "中平平仄仄", "中仄仄平平"]
    assert template_names("B", 7) == "中仄平平中仄平"


def test_line_one_fixes_the_order():
    assert [line_types(t, 8) for t in "ADCB"] == ["ABCDABCD", "DBCDABCD", "CDABCDAB", "BDABCDAB"]
    assert len(SCHEMES) == 16


def test_one_character_is_not_blamed_for_both_shiti_and_a_broken_link():
    report = check(["床前明月光", "疑是地上霜", "举头望明月", "低头思故乡"])
    assert [(f.kind, report.lines[f.line][f.column]) for f in report.faults] == [
        ("shiti", "上"),
        ("shinian", "头"),
        ("shidui", "头"),
    ]
