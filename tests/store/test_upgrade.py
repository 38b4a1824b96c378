"""The upgrade from format 1, on the store that release 0.2.0 wrote."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from damage import flip, select
from disk import Disk
from driver import ROOT, Newsfs


def old_store(folder):
    folder.mkdir()
    subprocess.run(["tar", "-xJf", ROOT / "tests/store/kept/0.2.0.tar.xz", "--no-same-owner", "-C", folder], check=True)
    return Newsfs(folder / "store")


def answers(newsfs):
    return newsfs.search(), newsfs.run("favourite", "list").stdout, newsfs.run("trash", "list").stdout


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return answers(old_store(tmp_path_factory.mktemp("upgraded") / "old"))


@pytest.fixture
def old(tmp_path):
    return old_store(tmp_path / "old")


def offset_of_a_correction(newsfs):
    (value,), *_ = select(newsfs, "SELECT field || value FROM corrections ORDER BY length(value) DESC")
    return (newsfs.store / "catalogue.db").read_bytes().index(value.encode()) + len(value.encode()) - 1


def test_commands_that_start_at_once_upgrade_once_and_say_so(old, expected):
    running = [subprocess.Popen(old.command("search"), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
               for _ in range(3)]
    outputs, messages = zip(*(each.communicate(timeout=120) for each in running))
    assert [each.returncode for each in running] == [0] * 3 and set(outputs) == {old.run("search").stdout}
    assert "".join(messages).count("step 1 of") == 1 and old.run("upgrade").stderr == ""
    assert answers(old) == expected


@pytest.mark.parametrize("kind", ["kill", "full", "cut"])
def test_an_upgrade_that_meets_a_fault_goes_on_later(tmp_path, expected, kind, thorough):
    root = tmp_path / "disk"
    counting = Disk(old_store(root).store.parent)
    Newsfs(root / "store").run("upgrade", env=counting.environment)
    syncs = [at for at, call in enumerate(counting.calls(), 1) if "sync" in call and "catalogue.db" in call]
    stopped = 0
    for at in syncs if thorough else syncs[1::len(syncs) // 3]:
        shutil.rmtree(root)
        newsfs, disk = old_store(root), Disk(root, kind, at - 1)
        done = subprocess.run(newsfs.command("upgrade"), env=disk.environment, capture_output=True, timeout=120)
        assert done.returncode in (0, -9) or b"Cannot upgrade" in done.stderr
        stopped += done.returncode != 0
        if kind == "cut":
            disk.come_back(keeps_names=at % 2 == 1)
        assert answers(newsfs) == expected, at
        newsfs.run("check")
    assert stopped > 0


def test_nothing_is_answered_until_the_last_pass_has_ended(old):
    old.run("upgrade")
    old.tamper("CREATE TABLE upgrade (pass TEXT PRIMARY KEY, done INTEGER NOT NULL CHECK (pass != 'indexes'))")
    for command in (["search"], ["status"], ["serve", "--listen", "127.0.0.1:0"]):
        done = old.run(*command, status=1)
        assert done.stdout == "" and "until `newsfs upgrade` has finished" in done.stderr


def test_a_saved_query_whose_words_now_read_as_a_key_keeps_its_meaning(old):
    query = 'orchard OR re:orchard -aws:x "to:do" stars:1..'
    old.tamper(f"UPDATE subscriptions SET query = '{query}'; INSERT INTO keywords VALUES (1, '', '{query}'); VACUUM")
    mended = 'orchard OR re: orchard -aws: x "to:do" stars:1..'
    assert [each["query"] for each in old.json("subscribe", "list", "--json")] == [mended]
    assert old.run("favourite", "keywords").stdout == mended + "\n"
    old.run("check")


def test_a_store_that_an_older_newsfs_has_open_is_left_alone(old, expected):
    with closing(sqlite3.connect(old.store / "catalogue.db")) as older:
        older.execute("SELECT * FROM items").fetchall()
        assert "stop its mounts and servers" in old.run("search", status=1).stderr
        assert older.execute("PRAGMA user_version").fetchone() == (1,)
    assert answers(old) == expected


@pytest.mark.skipif(os.geteuid() != 0, reason="a read-only bind mount needs root")
def test_a_store_that_cannot_be_written_is_refused_with_advice(old):
    script = 'mount --bind -o ro "$0" "$0" && exec "$@"'
    done = subprocess.run(["unshare", "-m", "sh", "-c", script, old.store, *old.command("search")],
                          capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (1, "") and "copy it to a disk that you can write" in done.stderr


def test_a_flipped_bit_is_put_right_and_worse_damage_is_not_taken_over(old, expected, tmp_path):
    old.tamper("ANALYZE")
    flip(old.store / "catalogue.db", offset_of_a_correction(old))
    assert answers(old) == expected

    worse = old_store(tmp_path / "worse")
    offset = offset_of_a_correction(worse)
    for bit in (0, 1):
        flip(worse.store / "catalogue.db", offset, bit)
    assert '"corrections" is damaged' in worse.run("upgrade", status=1).stderr
    worse.tamper("VACUUM")
    worse.run("upgrade")


def test_a_backup_of_format_1_repairs_and_stays_as_it_is_until_it_is_written_over(old, expected, tmp_path):
    backup = old_store(tmp_path / "backup")
    (backup.store / "backup.lock").touch()
    old.run("upgrade")
    old.tamper("UPDATE corrections SET value = value || '?'; UPDATE blobs SET data = x'00' WHERE location = 0")
    old.run("check", "--repair", "--from", backup.store)
    assert answers(old) == expected and select(backup, "PRAGMA user_version") == [(1,)]
    assert not list(old.store.glob("scratch/*/backup"))
    assert "Upgrading" not in old.run("backup", backup.store).stderr + backup.run("check").stderr
