import json
import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import create_engine

from tests.library.samples import COMPOSED, SESSIONS
from workbench.composing.values import MAX_SEED, Poem
from workbench.errors import RefusalError
from workbench.library.schema import metadata
from workbench.library.session import MAX_TITLE, exported, imported
from workbench.library.store import Library
from workbench.prosody.books import Reading

TOWER = Poem(("白日依山盡", "黃河入海流", "欲窮千里目", "更上一層樓"))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "诗 100%?#" / "library.sqlite"


@st.composite
def poems(draw):
    poem = draw(st.sampled_from([TOWER, TOWER.resized(8), COMPOSED, SESSIONS[0].poem]))
    places = st.sampled_from(poem.places)
    poem = poem.with_cells(draw(st.dictionaries(places, st.sampled_from("_看重一樓〇\U0002b6db"))))
    poem = poem.with_locks(draw(st.lists(places))).with_pin(draw(places), Reading("十四寒", "P"))
    seeds, keywords = st.integers(0, MAX_SEED), st.lists(st.text(max_size=4), max_size=3).map(tuple)
    return poem.with_settings(seed=draw(seeds), polish=draw(st.floats(0, 1)), keywords=draw(keywords))


@settings(max_examples=40)
@given(st.text(max_size=MAX_TITLE), st.text(), st.lists(poems(), min_size=1, max_size=3))
def test_a_session_reopens_and_travels_whole(tmp_path_factory, title, notes, versions):
    folder = tmp_path_factory.getbasetemp()
    library, other = Library(folder / "first.sqlite"), Library(folder / "second.sqlite")
    number = library.start(versions[0], "edited", title, notes)
    for poem in versions[1:]:
        library.save(number, poem, "composed")
    session = Library(folder / "first.sqlite").open(number)
    assert (session.title, session.notes, [r.poem for r in session.revisions]) == (title, notes, versions)
    (folder / "export.json").write_bytes(exported([session]))
    assert other.open(*other.add(*imported(folder / "export.json"))) == session


def test_half_a_surrogate_pair_stops_neither_a_save_nor_a_search(file):
    Library(file).start(TOWER, "edited", "登楼\ud86d")
    assert [listing.title for listing in Library(file).search("登\udcff")] == ["登楼?"]


def test_an_imported_revision_is_never_replaced(file):
    library = Library(file)
    (number,) = library.add(SESSIONS[0])
    library.save(number, TOWER, "edited")
    assert library.read(number).revisions[:-1] == SESSIONS[0].revisions


def test_a_run_of_edits_is_one_revision_but_nothing_else_is_ever_replaced(file):
    library, other = Library(file), Library(file)
    versions = [TOWER.with_cells({(0, 0): character}) for character in "一二三四五六七"]
    number = library.start(versions[0], "composed")
    for writer, poem in zip((library, library, other, library), versions[1:], strict=False):
        writer.save(number, poem, "edited")
    library.save(number, versions[5], "edited", apart=True)
    library.open(number)
    library.save(number, versions[6], "edited")
    assert "".join(revision.poem.lines[0][0] for revision in library.read(number).revisions) == "一三四五六七"


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("", ["100% Spring", "白日依山盡"]),
        ("黄河", ["白日依山盡"]),
        ("楼", ["白日依山盡"]),
        ("白日依山尽，黄河入海流。", ["白日依山盡"]),
        ("spring 母亲", ["100% Spring"]),
        ("%", ["100% Spring"]),
        ("' OR 1=1 --", []),
    ],
)
def test_search(file, query, titles):
    library = Library(file)
    library.start(TOWER, "edited")
    library.annotate(library.start(Poem(("春眠不觉晓", *["_____"] * 3)), "edited"), title="100% Spring", notes="给母亲")
    assert [listing.title for listing in library.search(query)] == titles


def test_deletion_can_be_undone_even_after_a_restart(file):
    number = Library(file).start(TOWER, "edited")
    Library(file).set_deleted(number, True)
    assert (Library(file).search(), len(Library(file).search(deleted=True))) == ([], 1)
    Library(file).set_deleted(number, False)
    assert [listing.session for listing in Library(file).search()] == [number]


def test_the_migrations_make_the_schema(file):
    Library(file).search()
    with create_engine("sqlite://", creator=lambda: sqlite3.connect(file)).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


@pytest.mark.parametrize(
    "change",
    [
        {"lines": ["白日"]},
        {"lines": ["<img>"] * 4},
        {"locks": [[9, 9]]},
        {"settings": {"book": "x"}},
        {"lines": ["山" * 5] * 4},
    ],
)
def test_a_damaged_export_is_refused(tmp_path, change):
    content = json.loads(exported([SESSIONS[1]]))
    content["sessions"][0]["revisions"][0]["poem"] |= change
    (tmp_path / "a.json").write_text(json.dumps(content))
    with pytest.raises(RefusalError, match="not a session"):
        imported(tmp_path / "a.json")


def test_a_newer_export_is_refused_as_such(tmp_path):
    (tmp_path / "a.json").write_text('{"sessions": {"other": "shape"}, "tuiqiao": 2}')
    with pytest.raises(RefusalError, match="newer"):
        imported(tmp_path / "a.json")


def test_nothing_is_exported_that_is_too_large_to_import(monkeypatch):
    monkeypatch.setattr("workbench.library.session.MAX_EXPORT_MEGABYTES", 1)
    with pytest.raises(RefusalError, match="too large to import"):
        exported([*SESSIONS] * 100)
