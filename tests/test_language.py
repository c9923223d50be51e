import ast
import json
import tomllib
from pathlib import Path
from string import Formatter

import pytest
from fontTools.ttLib import TTFont

from workbench.language import say
from workbench.paths import FONT, RESOURCES
from workbench.prosody.checker import FAULTS, LICENCES, check
from workbench.prosody.explaining import describe

CATALOGUES = {f.stem: tomllib.loads(f.read_text(encoding="utf-8")) for f in (RESOURCES / "translations").glob("*.toml")}
SOURCE = "".join(f.read_text(encoding="utf-8") for f in (Path(__file__).parents[1] / "workbench").rglob("*.py"))


def facts_in(text):
    return {field for _, field, _, _ in Formatter().parse(text) if field}


@pytest.mark.parametrize("name", CATALOGUES)
def test_both_languages_state_the_same_facts(name):
    for key, (chinese, english) in CATALOGUES[name].items():
        assert facts_in(chinese) == facts_in(english), key


@pytest.mark.parametrize(("function", "prefix"), [("say", ""), ("tr", "window."), ("RefusalError", "refusals.")])
def test_every_text_that_the_code_names_exists_and_is_given_its_facts(function, prefix):
    calls = [
        n for n in ast.walk(ast.parse(SOURCE)) if isinstance(n, ast.Call) and getattr(n.func, "id", "") == function
    ]
    assert calls
    for call in calls:
        key, given = call.args[0], {keyword.arg for keyword in call.keywords}
        for choice in (key.body, key.orelse) if isinstance(key, ast.IfExp) else (key,):
            if isinstance(choice, ast.Constant):
                name, entry = (prefix + choice.value).split(".")
                assert facts_in(CATALOGUES[name][entry][0]) <= given or None in given, entry


def test_the_font_has_every_character_of_the_interface():
    texts = "".join(text for catalogue in CATALOGUES.values() for pair in catalogue.values() for text in pair)
    assert {c for c in texts + "✓✗□←" if c.isprintable() and ord(c) not in GLYPHS} == set()


GLYPHS = TTFont(FONT, lazy=True).getBestCmap()


def test_every_kind_of_finding_is_explained_by_its_character_in_both_languages():
    rows = (Path(__file__).parent / "cases" / "prosody-cases.jsonl").read_text(encoding="utf-8").splitlines()
    seen = set()
    for case in map(json.loads, rows):
        report = check(case["lines"], case["book"])
        for finding in report.findings:
            seen.add(finding.kind)
            sentences = [describe(report, finding, language) for language in ("zh", "en")]
            assert sentences[0] != sentences[1]
            assert finding.kind == "tishi" or all(report.lines[finding.line][finding.column] in s for s in sentences)
    assert seen >= {*FAULTS, *LICENCES}


@pytest.mark.parametrize(("count", "english", "chinese"), [(1, "1 poem", "共1首"), (2, "2 poems", "共2首")])
def test_english_nouns_agree_with_their_number(count, english, chinese):
    assert [say("window.poem_count", language, count=count) for language in ("en", "zh")] == [english, chinese]
