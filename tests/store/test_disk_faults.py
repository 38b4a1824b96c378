"""Each job is run again and again, with a fault at another of its writes, syncs and renames."""

import json
import os
import random
import shutil
import subprocess

import pytest

from damage import flip, wipe
from disk import Disk
from driver import Newsfs, eventually
from drops import article, write

KINDS = ["error", "full", "kill", "cut"]
LARGE_WORDS = 40000  # makes a blob that is a file
JUNK = random.Random(0).randbytes(3000)
BAD_ROW = b'{"id": "bad", "title": \n'
TEXTS = {"small.txt": article("small"), "large.txt": article("large", LARGE_WORDS)}


def rows(*refs):
    return "".join(json.dumps({"id": ref, "title": ref, "body": article(ref)}) + "\n" for ref in refs).encode()


def shown(newsfs):
    return sorted((item["ref"], item["title"], len(item["copies"])) for item in newsfs.search())


def assert_sound(newsfs):
    """A commit that fails may leave its blob's file, since the commit may yet turn out to have happened."""
    done = subprocess.run(newsfs.command("check"), capture_output=True, text=True, timeout=120)
    assert done.stdout.count("\n") > 0, done.stderr
    assert all("belongs to no item" in line for line in done.stdout.splitlines()[:-1]), done.stdout


def contents(folder):
    return [path.read_bytes() for path in folder.rglob("*") if path.is_file()]


class Job:
    """`prepare` fills a store that has three items. `verify` sees it after the fault, and then after a new try."""

    is_atomic = True

    def __init__(self, newsfs, inputs):
        self.newsfs, self.inputs = newsfs, inputs

    def prepare(self):
        pass

    def verify(self, has_succeeded):
        pass


class Add(Job):
    is_atomic = False

    def prepare(self):
        self.command = ["add", *(write(self.inputs / name, text) for name, text in TEXTS.items())]


class Inbox(Job):
    is_atomic = False
    command = ["wait"]
    dropped = {**TEXTS, "day/junk.bin": JUNK, "rows.jsonl": rows("r1") + BAD_ROW + rows("r2")}

    def prepare(self):
        for name, content in self.dropped.items():
            write(self.newsfs.store / "inbox" / name, content)

    def verify(self, has_succeeded):
        store, refs = self.newsfs.store, {ref for ref, _, _ in shown(self.newsfs)}
        rejected = contents(store / "rejected")
        arrived = {"small.txt": "small.txt" in refs, "large.txt": "large.txt" in refs, "day/junk.bin": JUNK in rejected,
                   "rows.jsonl": {"r1", "r2"} <= refs and BAD_ROW in rejected}
        for name in self.dropped:
            assert arrived[name] or (not has_succeeded and (store / "inbox" / name).stat().st_size > 0), name
        assert not arrived["day/junk.bin"] or (store / "rejected/day/junk.bin.why.txt").read_text()


class Edit(Job):
    def prepare(self):
        self.command = ["edit", self.newsfs.search()[0]["id"], "title=Corrected", "people=Li Wei"]


class Import(Job):
    def prepare(self):
        self.command = ["import", write(self.inputs / "table.jsonl", rows("t1", "t2", "t3")), "--source", "Old"]


class EmptyTrash(Job):
    command = ["trash", "empty"]

    def prepare(self):
        self.newsfs.run("rm", *(item["id"] for item in self.newsfs.search() if item["ref"] == "old.txt"))

    def verify(self, has_succeeded):
        assert not has_succeeded or contents(self.newsfs.store / "blobs") == []


class Reindex(Job):
    command = ["reindex"]

    def verify(self, has_succeeded):
        assert [item["ref"] for item in self.newsfs.search(article("a").split()[9])] == ["a"]


class Backup(Job):
    def prepare(self):
        self.copy = Newsfs(self.newsfs.store.parent / "backup")
        self.command = ["backup", self.copy.store]
        self.newsfs.run(*self.command)
        self.old = shown(self.copy)
        self.newsfs.run("add", *(write(self.inputs / name, text) for name, text in TEXTS.items()))
        write(self.newsfs.store / "rejected" / "junk.bin", JUNK)

    def verify(self, has_succeeded):
        assert shown(self.copy) in [shown(self.newsfs)] + [self.old] * (not has_succeeded)
        assert not has_succeeded or contents(self.copy.store / "rejected") == [JUNK]
        assert_sound(self.copy)


def moments(calls, thorough, seed):
    """Of a run of like calls, as SQLite makes when it writes pages, the first and the last stand for all."""
    edges = [at for at, call in enumerate(calls, 1) if at in (1, len(calls)) or not calls[at - 2] == call == calls[at]]
    return (edges if thorough else random.Random(seed).sample(edges, 2)) + [len(calls) + 100]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("job_type", [Add, Inbox, Edit, Import, EmptyTrash, Reindex, Backup])
def test_a_fault_loses_nothing_and_a_new_try_succeeds(tmp_path, job_type, kind, thorough, record_property):
    root, pristine = tmp_path / "disk", tmp_path / "pristine"
    newsfs = Newsfs(root / "store")
    newsfs.run("add", write(tmp_path / "rows.jsonl", rows("a", "b")),
               write(tmp_path / "old.txt", article(1, LARGE_WORDS)))
    job = job_type(newsfs, tmp_path)
    job.prepare()
    before = shown(newsfs)
    shutil.copytree(root, pristine)
    counting = Disk(root)
    newsfs.run(*job.command, env=counting.environment)
    after = shown(newsfs)

    chosen = moments(counting.calls(), thorough, f"{job_type.__name__} {kind}")
    record_property("faults", len(chosen))
    for turn, at in enumerate(chosen):
        shutil.rmtree(root)
        shutil.copytree(pristine, root)
        disk = Disk(root, kind, at)
        done = subprocess.run(newsfs.command(*job.command), env=disk.environment, capture_output=True, timeout=120)
        print(at, disk.calls()[at - 1:at], done.returncode, done.stderr)
        assert done.returncode in (0, -9) or (done.returncode == 1 and done.stderr.startswith(b"newsfs: "))
        if kind == "cut":
            disk.come_back(keeps_names=turn % 2 == 1)

        assert_sound(newsfs)
        job.verify(done.returncode == 0 and kind != "cut")
        now = shown(newsfs)
        is_allowed = now == before if job.is_atomic else set(before) <= set(now)
        assert now == after or (done.returncode != 0 and is_allowed)
        newsfs.run(*job.command)
        assert shown(newsfs) == after
        job.verify(True)


@pytest.mark.parametrize("kind", KINDS)
def test_a_repair_that_meets_a_fault_can_be_run_again(tmp_path, kind, thorough, record_property):
    root, pristine = tmp_path / "disk", tmp_path / "pristine"
    newsfs = Newsfs(root / "store")
    newsfs.run("add", write(tmp_path / "rows.jsonl", rows("a", "b")))
    newsfs.run("edit", newsfs.search()[0]["id"], "title=Corrected")
    before, catalogue = newsfs.search(), newsfs.store / "catalogue.db"
    newsfs.run("backup", tmp_path / "backup")
    repair = ["check", "--repair", "--from", tmp_path / "backup"]
    wipe(newsfs, "records")
    flip(catalogue, catalogue.read_bytes().index(b"titleCorrected"))
    shutil.copytree(root, pristine)
    counting = Disk(root)
    newsfs.run(*repair, env=counting.environment)

    chosen = moments(counting.calls(), thorough, kind)
    record_property("faults", len(chosen))
    for turn, at in enumerate(chosen):
        shutil.rmtree(root)
        shutil.copytree(pristine, root)
        disk = Disk(root, kind, at)
        done = subprocess.run(newsfs.command(*repair), env=disk.environment, capture_output=True,
                              timeout=120)
        print(at, disk.calls()[at - 1:at], done.returncode, done.stderr)
        assert done.returncode in (0, 1, -9)
        if kind == "cut":
            disk.come_back(keeps_names=turn % 2 == 1)
        newsfs.run(*repair)
        assert newsfs.search() == before


def drop_and_sync(path, content):
    with open(path, "xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def drop_until_the_cut(newsfs, point, disk, dropped):
    """Returns the names of the files that were synced and closed. Those that begin with "loose" never are."""
    safe = []
    daemon = subprocess.Popen(newsfs.command("mount", "-f", point), env=disk.environment)
    try:
        eventually(lambda: daemon.poll() is not None or os.path.ismount(point))
        (point / "inbox" / "day").mkdir()
        for name, content in dropped.items():
            if name.startswith("loose"):
                (point / "inbox" / name).write_bytes(content)
            else:
                drop_and_sync(point / "inbox" / name, content)
                safe.append(name)
        eventually(lambda: not any((point / "inbox" / name).exists() for name in dropped))
    except OSError:
        pass
    finally:
        daemon.terminate()
        daemon.wait(timeout=60)
        subprocess.run(["fusermount3", "-uzq", point], timeout=60)
    return safe


@pytest.mark.parametrize("keeps_names", [False, True])
def test_what_was_synced_or_has_left_the_inbox_survives_a_power_cut(tmp_path, keeps_names, thorough, record_property):
    root, point = tmp_path / "disk", tmp_path / "mount"
    newsfs = Newsfs(root / "store")
    texts = {"day/a.txt": article(1), "loose.txt": article(2), "large.txt": article(3, LARGE_WORDS)}
    dropped = {**{name: text.encode() for name, text in texts.items()}, "junk.bin": JUNK, "loose.bin": JUNK[1:]}
    point.mkdir()

    def run(at):
        shutil.rmtree(root, ignore_errors=True)
        newsfs.run("wait")
        disk = Disk(root, "cut", at)
        return disk, drop_until_the_cut(newsfs, point, disk, dropped)

    calls = run(0)[0].calls()
    # Always between the last drop and the filing, and while the last file moves to rejected/.
    chosen = [next(at for at, call in enumerate(calls, 1) if "copy." in call),
              max(at for at, call in enumerate(calls, 1) if call.endswith("/store/rejected")),
              *moments(calls, thorough, keeps_names)]
    record_property("faults", len(chosen))
    for at in chosen:
        disk, safe = run(at)
        print(at, disk.calls()[at - 1:at], safe)
        begun = [name for name in dropped if any(call.endswith("/inbox/" + name) for call in disk.calls()[:at - 1])]
        left = [name for name in begun if not (newsfs.store / "inbox" / name).exists()]
        disk.come_back(keeps_names)
        with newsfs.mounted(point):
            newsfs.run("wait")
            filed = sorted((point / item["path"]).read_text() for item in newsfs.search() if not item["copies"])
            rejected = contents(point / "rejected")
        assert set(filed) <= set(texts.values()) and len(filed) == len(set(filed)) == len(newsfs.search())
        for name in safe + left:
            assert texts.get(name) in filed or rejected.count(dropped[name]) == 1, name
        assert_sound(newsfs)
