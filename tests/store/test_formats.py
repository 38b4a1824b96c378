"""A store of each release still opens. scripts/keep-format makes them."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from driver import ROOT, Newsfs
from stories import chess

KEPT = sorted((ROOT / "tests/store/kept").glob("*.tar.xz"))


def structure(newsfs):
    """The format, and each table's columns in order, each index's columns and each trigger's name."""
    with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as catalogue:
        return catalogue.execute("PRAGMA user_version").fetchone(), set(catalogue.execute(
            "SELECT s.name, c.name, c.cid || c.type FROM sqlite_schema s LEFT JOIN pragma_table_info(s.name) c UNION"
            " SELECT s.name, c.name, c.seqno FROM sqlite_schema s JOIN pragma_index_info(s.name) c"))


def assert_answers(newsfs, folder):
    for path in folder.iterdir():
        then = {item["id"]: item for item in map(json.loads, path.read_text().splitlines())}
        now = {item["id"]: item for item in newsfs.search(path.name)}
        assert now.keys() == then.keys() != set(), path.name
        for key in ("ref", "title", "date", "connector", "stars", "path"):
            assert all(now[item][key] == then[item][key] for item in then), key


def test_this_version_has_its_store(newsfs):
    assert newsfs.run("--version").stdout.split()[1] + ".tar.xz" in [path.name for path in KEPT]


@pytest.mark.parametrize("archive", KEPT, ids=lambda path: path.name)
def test_a_kept_store_is_migrated_and_answers_as_it_did(newsfs, tmp_path, archive):
    subprocess.run(["tar", "-xJf", archive, "--no-same-owner", "-C", tmp_path], check=True)
    assert_answers(newsfs, tmp_path / "answers")
    new = Newsfs(tmp_path / "new")
    new.search()
    assert structure(newsfs) == structure(new), "a change to the tables needs a migration in src/db/schema/format-2.sql"
    newsfs.run("check")
    assert "Quince" in newsfs.run("favourite", "list").stdout and "memo" in newsfs.run("trash", "list").stdout
    assert "; 0 changed" in newsfs.run("reindex").stdout, "an upgrade leaves nothing to reindex"
    assert_answers(newsfs, tmp_path / "answers")
    assert "chess" in newsfs.add_rows(chess())
