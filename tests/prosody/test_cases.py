"""The model-labelled cases: poems with their verdicts, and text as people type it."""

import json
from pathlib import Path

import pytest

from workbench.errors import RefusalError
from workbench.prosody.checker import CAUTIONS, FAULTS, LICENCES, check
from workbench.prosody.text import read_verse


def cases(name):
    rows = (Path(__file__).parents[1] / "cases" / name).read_text(encoding="utf-8").splitlines()
    return [pytest.param(case, id=case["id"]) for case in map(json.loads, rows)]


@pytest.mark.parametrize("case", cases("prosody-cases.jsonl"))
def test_poem_gets_its_verdict(case):
    report = check(case["lines"], case["book"])
    for key, kinds in (("faults", FAULTS), ("cautions", CAUTIONS)):
        found = {(finding.kind, finding.line + 1) for finding in report.of_kinds(kinds)}
        assert found == {(finding["kind"], finding["line"]) for finding in case[key]}
    assert {finding.kind for finding in report.of_kinds(LICENCES)} == set(case["licences"])
    assert report.verdict == case["verdict"]
    assert (report.scheme and report.scheme.name) == case["scheme"]
    assert (report.rhyme and report.rhyme.rhyme) == case["rhyme"]


@pytest.mark.parametrize("case", cases("typed-input.jsonl"))
def test_typed_text_is_read_or_refused_with_the_cause(case):
    if case["lines"]:
        assert list(read_verse(case["text"]).lines) == case["lines"]
    else:
        with pytest.raises(RefusalError) as refusal:
            read_verse(case["text"])
        assert case["message_names"].lower() in str(refusal.value).lower()
