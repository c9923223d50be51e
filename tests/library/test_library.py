import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from workbench.composing.values import Poem
from workbench.errors import RefusalError
from workbench.library.schema import metadata
from workbench.library.session import exported, imported
from workbench.library.store import Library
from workbench.prosody.books import Reading

TOWER = Poem(("白日依山盡", "黃河入海流", "欲窮千里目", "更上一層樓"))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "诗 100%?#" / "library.sqlite"


def test_a_session_reopens_and_travels_whole(file, composed, tmp_path):
    poem = composed.with_pin((0, 6), Reading("十五刪", "P")).with_settings(polish=0.35, keywords=("雪",))
    library = Library(file)
    number = library.start(TOWER, "edited", "<b>$x$ '%'", "第一行\n=1+1")
    library.save(number, poem, "composed")
    session = Library(file).open(number)
    assert (session.title, session.notes) == ("<b>$x$ '%'", "第一行\n=1+1")
    assert [revision.poem for revision in session.revisions] == [TOWER, poem]
    (tmp_path / "a.json").write_bytes(exported([session]))
    other = Library(tmp_path / "other.sqlite")
    assert other.open(*other.add(*imported(tmp_path / "a.json"))) == session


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


def test_writers_at_once_lose_no_revision(file):
    number = Library(file).start(TOWER, "composed")
    with ThreadPoolExecutor(3) as pool:
        list(
            pool.map(lambda seed: Library(file).save(number, TOWER.with_settings(seed=seed), "composed"), range(1, 25))
        )
    assert sorted(revision.poem.settings.seed for revision in Library(file).read(number).revisions) == list(range(25))


def test_the_migrations_make_the_schema(file):
    Library(file).search()
    with create_engine("sqlite://", creator=lambda: sqlite3.connect(file)).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


@pytest.mark.parametrize(
    ("damage", "names"),
    [
        ("UPDATE alembic_version SET version_num = '99'", "newer"),
        ("DROP TABLE alembic_version", "not a Tuiqiao"),
        (None, "cannot be used"),
    ],
)
def test_a_library_that_cannot_be_used_is_left_untouched(file, damage, names):
    Library(file).start(TOWER, "edited")
    if damage:
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute(damage)
    else:
        file.write_bytes(b"not a database" * 99)
    before = file.read_bytes()
    with pytest.raises(RefusalError, match=names):
        Library(file).start(TOWER, "edited")
    assert file.read_bytes() == before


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
def test_a_damaged_export_is_refused(file, composed, tmp_path, change):
    library = Library(file)
    content = json.loads(exported([library.read(library.start(composed, "composed"))]))
    content["sessions"][0]["revisions"][0]["poem"] |= change
    (tmp_path / "a.json").write_text(json.dumps(content))
    with pytest.raises(RefusalError, match="not a session"):
        imported(tmp_path / "a.json")
