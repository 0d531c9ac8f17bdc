from contextlib import closing

import pytest

from knowledge.errors import CopomError
from knowledge.storage import Database

FIRST, SECOND = "CREATE TABLE notes (text)", "ALTER TABLE notes ADD COLUMN author DEFAULT 'desk'"


def test_an_older_file_is_migrated_with_its_rows(tmp_path):
    with closing(Database(tmp_path / "db", [FIRST])) as old, old.transaction() as sql:
        sql.execute("INSERT INTO notes VALUES ('kept')")
    with closing(Database(tmp_path / "db", [FIRST, SECOND])) as new, new.transaction() as sql:
        assert tuple(sql.execute("SELECT * FROM notes").fetchone()) == ("kept", "desk")


def test_a_newer_file_is_refused(tmp_path):
    Database(tmp_path / "db", [FIRST, SECOND]).close()
    with pytest.raises(CopomError, match="newer copom"):
        Database(tmp_path / "db", [FIRST])


@pytest.mark.parametrize("offset", [0, 4096, 12_288])
def test_damage_anywhere_in_a_file_is_one_line_when_it_is_opened(tmp_path, offset):
    with closing(Database(tmp_path / "db", [FIRST])) as old, old.transaction() as sql:
        sql.executemany("INSERT INTO notes VALUES (?)", [["a note " * 50]] * 50)
    with (tmp_path / "db").open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 4096)
    with pytest.raises(CopomError, match="db is damaged"):
        Database(tmp_path / "db", [FIRST])


def test_a_file_and_its_log_are_their_owners_alone(tmp_path):
    with closing(Database(tmp_path / "db", [FIRST])):
        assert {(tmp_path / name).stat().st_mode & 0o777 for name in ("db", "db-wal")} == {0o600}
