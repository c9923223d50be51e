"""Nothing is ever lost: kills, rival writers, a full disk, a read-only folder, damage and other versions."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import event

from tests.library.durability import ROOT, kill_while_saving, write_at_once
from tests.library.samples import COMPOSED, EXPORT, LIBRARY, SESSIONS
from workbench.cli.main import main
from workbench.errors import RefusalError
from workbench.library import database
from workbench.library.session import imported
from workbench.library.store import Library

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")
PAGE = 4096


@pytest.fixture
def file(tmp_path):
    return Path(shutil.copy(LIBRARY, tmp_path / "library.sqlite"))


def execute(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(statement).fetchall()


def sessions_under(hardship, file, *arguments):
    """The command in a child. It first rehearses on a spare library, as it may then lose access to its own code."""
    command = ["sessions", "--json", "--language", "en", "--library"]
    with tempfile.TemporaryDirectory() as spare:
        code = f"""import os, resource, sys
from workbench.cli.main import main
main({[*command, shutil.copy(LIBRARY, spare), "--import", str(EXPORT)]})
main({[*command, spare]})
print("---")
{hardship}
sys.exit(main({[*command, *map(str, (file, *arguments))]}))"""
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=ROOT)
    assert done.stderr == b""
    return done.returncode, [json.loads(line) for line in done.stdout.split(b"---\n")[1].splitlines()]


def test_kills_while_saving(tmp_path):
    assert kill_while_saving(tmp_path / "library.sqlite", 4)["reported"] >= 4


def test_two_windows_and_a_command_at_once(tmp_path):
    assert write_at_once(tmp_path / "library.sqlite", 12)["reported"] == 12 * (2 + len(SESSIONS))


def test_the_kept_library_of_version_1_opens_whole(file):
    library = Library(file)
    assert tuple(map(library.read, (1, 2, 3))) == SESSIONS
    assert [listing.session for listing in library.search("朝辭")] == [2]
    assert [listing.title for listing in library.search(deleted=True)] == ["登鸛雀樓"]
    first, second = library.read(1), library.read(2).poem
    assert (first.title, first.notes) == ("雪 <b>$x$ 100%", "第一行\n=1+1")
    assert [revision.kind for revision in first.revisions] == ["edited", "composed", "edited"]
    assert ((3, 4) in first.poem.locks, first.poem.settings.keywords) == (True, ("雪",))
    assert (second.pinned, second.settings.method) == ({(0, 6): ("十五刪", "P")}, "stoa")
    assert len(second.working(3).draft) == 7
    assert [sum(weights) for weights in second.working(3).polish_context] == pytest.approx([1] * 7, abs=0.02)


@posix_only
@pytest.mark.parametrize("spare", [-PAGE, 0, 3 * PAGE])
def test_a_full_disk_leaves_the_library_as_it_was(file, spare):
    limit = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({file.stat().st_size + spare},) * 2)"
    status, (refusal,) = sessions_under(limit, file, "--import", EXPORT)
    assert (status, "disk is full" in refusal["error"]) == (2, True)
    assert len(Library(file).search()) == 2
    assert file.read_bytes() == LIBRARY.read_bytes()


def test_saving_resumes_once_there_is_room(file):
    def no_room(connection, _):
        connection.execute("PRAGMA max_page_count = 1")

    library = Library(file)
    event.listen(library._database._engine, "connect", no_room, once=True)
    with pytest.raises(RefusalError, match="free some space"):
        library.save(2, COMPOSED, "composed")
    assert file.read_bytes() == LIBRARY.read_bytes()
    library.save(2, COMPOSED, "composed")
    assert len(library.read(2).revisions) == 2


@posix_only
def test_a_full_disk_leaves_an_earlier_export_as_it_was(file, tmp_path):
    (earlier := tmp_path / "all.json").write_text("earlier")
    status, (refusal,) = sessions_under(
        "resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))", file, "--export", earlier
    )
    assert (status, "Cannot write" in refusal["error"], earlier.read_text()) == (2, True, "earlier")
    assert sorted(tmp_path.iterdir()) == [earlier, file]


def test_an_edit_that_was_not_stored_never_costs_another_window_its_revision(file):
    def full_disk(_):
        raise sqlite3.OperationalError("database or disk is full")

    mine, theirs = Library(file), Library(file)
    event.listen(mine._database._engine, "commit", full_disk, once=True)
    with pytest.raises(sqlite3.OperationalError):
        mine.save(2, COMPOSED.with_settings(seed=11), "edited")
    theirs.save(2, COMPOSED.with_settings(seed=12), "edited")
    mine.save(2, COMPOSED.with_settings(seed=13), "edited")
    assert [revision.poem.settings.seed for revision in mine.read(2).revisions[1:]] == [12, 13]


@posix_only
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o555, 0o666), (0o777, 0o444)])
def test_a_read_only_library_refuses_writes_and_can_still_be_exported(folder_mode, file_mode):
    # Root ignores permissions, and another user may not enter pytest's own folders.
    humbled = "os.getuid() or os.setuid(65534)"
    with tempfile.TemporaryDirectory() as name:
        outer, folder = Path(name), Path(name, "kept")
        folder.mkdir()
        file, source = Path(shutil.copy(LIBRARY, folder)), Path(shutil.copy(EXPORT, outer))
        for path, mode in ((outer, 0o777), (source, 0o444), (file, file_mode), (folder, folder_mode)):
            path.chmod(mode)
        status, (refusal,) = sessions_under(humbled, file, "--import", source)
        assert (status, "read-only" in refusal["error"]) == (2, True)
        assert sessions_under(humbled, file, "--export", outer / "out.json")[0] == 0
        assert imported(outer / "out.json") == SESSIONS[:2]
        assert (list(folder.iterdir()), file.read_bytes()) == ([file], LIBRARY.read_bytes())


def test_a_library_held_by_another_program(file, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0)
    with closing(sqlite3.connect(file)) as rival, pytest.raises(RefusalError, match="another program"):
        rival.execute("BEGIN EXCLUSIVE")
        Library(file).start(COMPOSED, "edited")


@pytest.mark.parametrize(
    ("damage", "names"),
    [
        ("UPDATE alembic_version SET version_num = '99'", "newer"),
        ("DROP TABLE alembic_version", "not a Tuiqiao"),
        ("DROP TABLE revisions", "damaged"),
        (lambda content: b"not a database" * 99, "damaged"),
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: content[: -3 * PAGE] + bytes(3 * PAGE), "damaged"),
    ],
)
def test_a_library_that_cannot_be_used_is_left_untouched(file, capsys, damage, names):
    if callable(damage):
        file.write_bytes(damage(file.read_bytes()))
    else:
        execute(file, damage)
    before = file.read_bytes()
    assert main(["sessions", "--library", str(file), "--import", str(EXPORT)]) == 2
    assert names in capsys.readouterr().err
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], before)


def test_a_library_upgraded_while_it_is_open_is_not_written_to(file):
    library = Library(file)
    library.start(COMPOSED, "edited")
    execute(file, "UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(RefusalError, match="newer"):
        library.start(COMPOSED, "edited")


@pytest.mark.parametrize(
    "damage",
    ["UPDATE revisions SET poem = '{'", "UPDATE revisions SET poem = '{\"lines\":[]}'", "DELETE FROM revisions"],
)
def test_export_rescues_the_sessions_beside_a_damaged_one(file, tmp_path, capsys, damage):
    execute(file, f"{damage} WHERE session = 1")
    assert main(["sessions", "--library", str(file), "--export", str(tmp_path / "out.json"), "--json"]) == 2
    refusal, rescued = map(json.loads, capsys.readouterr().out.splitlines())
    assert (refusal["session"], "damaged" in refusal["error"], rescued["session"]) == (1, True, 2)
    assert imported(tmp_path / "out.json") == SESSIONS[1:2]


@pytest.fixture
def next_version(tmp_path, monkeypatch):
    """Makes this a later Tuiqiao, whose migration runs the given statements."""

    def migrating_by(*statements):
        folder = Path(shutil.copytree(database.MIGRATIONS, tmp_path / "migrations"))
        (folder / "versions" / "next.py").write_text(
            f"from alembic import op\nrevision, down_revision = 'next', {database.VERSION!r}\n"
            f"def upgrade():\n    for statement in {statements}: op.execute(statement)\n"
        )
        monkeypatch.setattr(database, "MIGRATIONS", folder)
        monkeypatch.setattr(database, "VERSION", "next")

    return migrating_by


def test_a_migration_first_makes_a_backup(file, next_version):
    next_version("ALTER TABLE sessions ADD COLUMN starred")
    assert Library(file).read(1) == SESSIONS[0]
    assert execute(file, "SELECT version_num, starred FROM alembic_version, sessions LIMIT 1") == [("next", None)]
    assert file.with_name("library.sqlite.version-1.backup").read_bytes() == LIBRARY.read_bytes()


def test_a_migration_that_fails_changes_nothing(file, next_version):
    next_version("DROP TABLE revisions", "DROP TABLE missing")
    with pytest.raises(RefusalError, match="missing"):
        Library(file).search()
    assert file.read_bytes() == LIBRARY.read_bytes()


def test_no_migration_without_its_backup(file, next_version):
    next_version("DROP TABLE revisions")
    file.with_name("library.sqlite.version-1.backup").mkdir()
    with pytest.raises(RefusalError, match="Cannot write"):
        Library(file).search()
    assert file.read_bytes() == LIBRARY.read_bytes()
