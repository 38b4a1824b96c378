"""kill -9 at random moments of mixed work, and other rough handling."""

import fcntl
import json
import os
import random
import select
import signal
import socket
import sqlite3
import subprocess
import threading
import time
from collections import Counter
from contextlib import chdir, closing, suppress
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from disk import fill, own_disk
from driver import daemon_of, eventually
from drops import QUAKE, article, converters_of, make_clip, write
from stories import chess

ROWS_IN_TABLE = 12
# Each store is a test of its own. It grows with every round, and so does the time to verify it.
STORES, ROUNDS = 40, 25


def kill(pid):
    handle = os.pidfd_open(pid)
    signal.pidfd_send_signal(handle, signal.SIGKILL)
    assert select.select([handle], [], [], 60)[0], "it does not die"
    os.close(handle)


class Ordeal:
    """Keeps what newsfs has acknowledged, over many rounds on one store."""

    def __init__(self, newsfs, folder, seed):
        self.newsfs, self.folder, self.point = newsfs, folder, folder / "mount"
        self.chance, self.serial = random.Random(seed), count()
        self.begun, self.closed, self.tables = {}, set(), {}
        self.titles = {}  # id: the titles that it may have
        self.killed, self.finished = Counter(), 0

    def drop(self, chance):
        number = next(self.serial)
        name, content = chance.choices([
            (f"{number}.txt", lambda: article(number).encode()),
            (f"{number}.txt", lambda: article(number, 40000).encode()),
            (f"{number}.bin", lambda: b"\0\1" + chance.randbytes(500)),
        ], [30, 1, 2])[0]
        self.begun[name] = content()
        with open(self.point / "inbox" / name, "wb", buffering=0) as file:
            file.write(self.begun[name][:200])
            time.sleep(chance.uniform(0, 0.1))
            file.write(self.begun[name][200:])
        self.closed.add(name)

    def command(self, *args):
        """Returns whether it succeeded. It is killed when the round ends."""
        process = subprocess.Popen(self.newsfs.command(*args), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        while process.poll() is None:
            if self.is_over.wait(0.005):
                process.kill()
        complaint = process.communicate()[1]
        assert process.returncode in (0, -signal.SIGKILL), complaint
        self.killed[args[0]] += process.returncode != 0
        self.finished += 1
        return process.returncode == 0

    def edit(self, chance):
        item = chance.choice(self.items)
        title = f"Edited {next(self.serial)}"
        self.titles.setdefault(item["id"], {item["title"]}).add(title)
        if chance.random() < 0.5:
            os.setxattr(self.point / item["path"], "user.news.title", title.encode())
        elif not self.command("edit", item["id"], f"title={title}"):
            return
        self.titles[item["id"]] = {title}

    def load(self, _):
        source = f"Table {next(self.serial)}"
        rows = [json.dumps({"id": f"{source}/{n}", "body": article(f"{source}/{n}")}) for n in range(ROWS_IN_TABLE)]
        self.tables[source] = False
        table = write(self.folder / "table.jsonl", "\n".join(rows))
        self.tables[source] = self.command("import", table, "--source", source)

    def reindex(self, _):
        self.command("reindex")

    def browse(self, chance):
        with suppress(FileNotFoundError):
            for entry in os.scandir(self.point / chance.choice(["latest", "inbox", "by-date/undated"])):
                entry.stat()
        self.is_over.wait(0.05)

    def repeat(self, work, chance):
        try:
            while not self.is_over.wait(chance.uniform(0, 0.05)):
                work(chance)
        except Exception as failure:
            if not (isinstance(failure, OSError) and self.is_over.is_set()):
                self.failures.append(failure)

    def work_and_die(self):
        self.is_over, self.failures = threading.Event(), []
        daemon = daemon_of(self.point)
        threads = [threading.Thread(target=self.repeat, args=(work, random.Random(self.chance.random())))
                   for work in (self.drop, self.edit, self.load, self.reindex, self.browse)]
        for thread in threads:
            thread.start()
        # Counted in work done, so that a slow machine does not kill everything as it starts.
        goal = self.finished + self.chance.randrange(5)
        eventually(lambda: self.finished >= goal or self.failures, 120)
        time.sleep(self.chance.uniform(0, 0.4))
        self.is_over.set()
        kill(daemon)
        for thread in threads:
            thread.join()
        assert self.failures == []

    def verify(self):
        """With no daemon at work, so that nothing moves."""
        self.newsfs.run("check")
        self.items = self.newsfs.search()
        refs = Counter(item["ref"] for item in self.items)
        assert set(refs.values()) == {1} and not any(item["copies"] for item in self.items)
        for name in self.closed - refs.keys():
            places = [self.newsfs.store / folder / name for folder in ("inbox", "rejected")]
            # On its way to rejected/, one file has both names.
            files = {place.stat().st_ino: place.read_bytes() for place in places if place.exists()}
            assert list(files.values()) == [self.begun[name]], name
        sources = Counter(item["source"] for item in self.items)
        for source, has_succeeded in self.tables.items():
            assert sources[source] == ROWS_IN_TABLE or (sources[source] == 0 and not has_succeeded), source
        for item in self.items:
            assert item["title"] in self.titles.get(item["id"], {item["title"]})

    def verify_at_rest(self):
        self.newsfs.run("wait")
        self.verify()
        assert not self.closed & set(os.listdir(self.point / "inbox"))
        assert {path.name for path in (self.point / "rejected").glob("*.bin")} <= self.begun.keys()
        for item in self.items:
            if item["ref"] in self.begun:
                assert (self.point / "item" / item["id"] / "original.txt").read_bytes() == self.begun[item["ref"]]
                word = self.begun[item["ref"]].split()[9].decode()
                assert any(item["id"] in name for name in os.listdir(self.point / "search" / word))


@pytest.mark.parametrize("seed", range(STORES))
def test_nothing_acknowledged_is_lost_or_doubled_by_kill_9(newsfs, tmp_path, seed, thorough, record_property):
    if seed > 0 and not thorough:
        pytest.skip("needs --thorough")
    ordeal = Ordeal(newsfs, tmp_path, seed)
    newsfs.add_rows(*({"id": f"first/{n}", "body": article(f"first/{n}")} for n in range(50)))
    ordeal.verify()
    with newsfs.mounted(ordeal.point):
        for _ in range(ROUNDS if thorough else 6):
            ordeal.work_and_die()
            ordeal.killed["mount"] += 1
            ordeal.verify()
            newsfs.run("mount", ordeal.point)
        ordeal.verify_at_rest()
    record_property("kills", json.dumps({**ordeal.killed, "closed files": len(ordeal.closed)}))


def as_it_closes(child, write_half, daemon):
    """The daemon is stopped meanwhile, so that it gets the close and the write together."""
    os.kill(daemon, signal.SIGSTOP)
    child.stdin.close()
    time.sleep(0.02)
    threading.Timer(0.02, os.kill, [daemon, signal.SIGCONT]).start()
    write_half()


def from_a_thread_that_ends(child, write_half, daemon):
    thread = threading.Thread(target=write_half)
    thread.start()
    thread.join()


@pytest.mark.parametrize("way", [as_it_closes, from_a_thread_that_ends])
def test_a_child_that_closes_an_inherited_file_does_not_make_it_whole(newsfs, mount, way):
    daemon, files = daemon_of(mount), []
    for number in range(60):
        files.append(open(mount / "inbox" / f"{number}.txt", "wb", buffering=0))
        with subprocess.Popen(["sh", "-c", "read _"], stdin=subprocess.PIPE, pass_fds=[files[-1].fileno()]) as child:
            way(child, partial(files[-1].write, article(number).encode()[:200]), daemon)
    kill(daemon)
    for file in files:
        with suppress(OSError):
            file.close()
    newsfs.run("mount", mount)
    newsfs.run("wait")
    assert newsfs.search() == [] and len(os.listdir(mount / "inbox")) == len(files)


@pytest.mark.parametrize("way", ["unmount", "kill"])
def test_a_conversion_that_is_cut_off_is_done_at_the_next_mount(newsfs, tmp_path, way):
    clip = make_clip(tmp_path / "clip.mp4", 60).read_bytes()
    with newsfs.mounted(tmp_path / "mount") as mount:
        write(mount / "inbox" / "clip.mp4", clip)
        converter, = eventually(lambda: converters_of(daemon_of(mount)))
        os.kill(converter, signal.SIGSTOP)
        if way == "unmount":
            newsfs.run("unmount", mount)
        else:
            kill(daemon_of(mount))
        assert newsfs.search() == [] and (newsfs.store / "inbox" / "clip.mp4").read_bytes() == clip
        newsfs.run("mount", mount)
        newsfs.run("wait")
        item, = newsfs.search()
        assert (mount / "item" / item["id"] / "original.mp4").read_bytes() == clip
        assert [path for path in (newsfs.store / "scratch").rglob("*") if path.is_file()] == []
    newsfs.run("check")


def assert_only_reads_work(newsfs, tmp_path, item, cause):
    assert newsfs.search("chess") == [item]
    newsfs.run("check")
    newsfs.run("backup", tmp_path / "backup")
    for command in (["edit", item["id"], "stars=5"], ["add", write(tmp_path / "quake.txt", QUAKE)], ["reindex"]):
        assert cause in newsfs.run(*command, status=1).stderr.lower(), command


def test_a_read_only_store_can_be_read_checked_and_backed_up(newsfs, tmp_path):
    with own_disk(newsfs.store) as remount:
        item = newsfs.add_rows(chess())["chess"]
        remount("ro")
        with newsfs.mounted(tmp_path / "mount") as mount:
            assert "queen" in (mount / item["path"]).read_text()
            assert_only_reads_work(newsfs, tmp_path, item, "read-only")
        remount("rw")
        newsfs.run("add", tmp_path / "quake.txt")


def test_a_page_torn_by_a_power_cut_is_no_damage_on_a_disk_that_comes_back_read_only(newsfs, tmp_path):
    page, log_header, frame_header = 8192, 32, 24
    with own_disk(newsfs.store) as remount:
        newsfs.add_rows(chess())
        subprocess.run(["sqlite3", newsfs.store / "catalogue.db", ".dbconfig no_ckpt_on_close on",
                        "UPDATE sqlite_sequence SET seq = seq + 1"], check=True, stdout=subprocess.DEVNULL)
        frame = (newsfs.store / "catalogue.db-wal").read_bytes()[log_header:]
        with open(newsfs.store / "catalogue.db", "r+b") as catalogue:
            catalogue.seek((int.from_bytes(frame[:4], "big") - 1) * page + page // 2)
            catalogue.write(frame[frame_header + page // 2:frame_header + page])
        remount("ro")
        newsfs.run("check")
        newsfs.run("backup", tmp_path / "backup")
        newsfs.run("--store", tmp_path / "backup", "check")

        remount("rw")
        with open(newsfs.store / "catalogue.db", "r+b") as catalogue:
            catalogue.seek(catalogue.read().index(b"chess"))
            catalogue.write(b"pawn")
        remount("ro")
        assert ": 1 fault" in newsfs.run("check", status=1).stdout


def test_a_store_that_was_read_only_when_mounted_takes_up_its_work(newsfs, tmp_path):
    with own_disk(newsfs.store) as remount:
        item = newsfs.add_rows(chess())["chess"]
        remount("ro")
        with newsfs.mounted(tmp_path / "mount") as mount:
            assert "queen" in (mount / item["path"]).read_text() and "inbox" not in os.listdir(mount)
            remount("rw")
            eventually(lambda: "inbox" in os.listdir(mount))
            write(mount / "inbox/quake.txt", QUAKE)
            newsfs.run("wait")
            os.setxattr(mount / item["path"], "user.news.stars", b"5")
            assert len(os.listdir(mount / "latest")) == 2
            newsfs.run("rm", item["id"])
            assert not (mount / item["path"]).exists()


def test_a_daemon_killed_while_it_takes_back_an_entry_frees_its_users(newsfs, mount):
    if os.geteuid() != 0 and not os.listdir("/sys/fs/fuse/connections"):
        pytest.skip("aborting a connection needs root or fusectl")
    item = newsfs.add_rows(chess())["chess"]
    path, daemon = mount / item["path"], daemon_of(mount)

    def waits_in(thread, place):
        return any(place in (task / "wchan").read_text() and thread in (task / "comm").read_text()
                   for task in Path(f"/proc/{daemon}/task").iterdir())

    with open(newsfs.store / "write.lock", "w") as turn, closing(sqlite3.connect(newsfs.store / "catalogue.db")) as db:
        # The move holds its directory's lock while the daemon waits for its turn to write.
        fcntl.lockf(turn, fcntl.LOCK_EX)
        mover = subprocess.Popen(["mv", path, mount / "by-stars/5"], stderr=subprocess.DEVNULL)
        eventually(lambda: waits_in("fuse", "setlk"))
        with db, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as bell, chdir(newsfs.store / "watchers"):
            db.execute("INSERT INTO history SELECT NULL, at, item, state, event, copies, tags FROM history")
            db.commit()
            for name in os.listdir():
                bell.sendto(b"", name)
        eventually(lambda: waits_in("notifier", "inval_entry"))
        os.kill(daemon, signal.SIGKILL)
        assert mover.wait(30) != 0
    newsfs.run("mount", mount)
    assert "queen" in path.read_text()


@pytest.mark.parametrize("is_mounted", [True, False])
def test_a_full_disk_stops_no_reading(newsfs, tmp_path, is_mounted):
    with own_disk(newsfs.store):
        item = newsfs.add_rows(chess())["chess"]
        newsfs.run("wait")
        if not is_mounted:
            fill(newsfs.store)
            assert_only_reads_work(newsfs, tmp_path, item, "space")
        with newsfs.mounted(tmp_path / "mount") as mount:
            fill(newsfs.store)
            assert "queen" in (mount / item["path"]).read_text()
            assert_only_reads_work(newsfs, tmp_path, item, "space")
            (newsfs.store / "filler").unlink()
            write(mount / "inbox" / "quake.txt", QUAKE)
            newsfs.run("wait")
            assert len(newsfs.search()) == 2
        newsfs.run("check")
