"""Runs the built program on one store."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("NEWSFS_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "newsfs"


class Newsfs:
    def __init__(self, store):
        self.store = Path(store)
        self._batches = count()

    def command(self, *args):
        return [str(PROGRAM), "--store", str(self.store), *map(str, args)]

    def run(self, *args, status=0, **options):
        """Runs a command and checks its exit status."""
        options.setdefault("timeout", 120)
        done = subprocess.run(self.command(*args), capture_output=True, encoding="utf-8", **options)
        assert done.returncode == status, f"{args} exited {done.returncode}: {done.stderr}"
        return done

    def json(self, *args, **options):
        return [json.loads(line) for line in self.run(*args, **options).stdout.split("\n") if line]

    def search(self, *query):
        return self.json("search", "--json", "--", *query)

    def show(self, item_id):
        return self.json("show", "--json", item_id)[0]

    def add_rows(self, *rows):
        """Files JSON rows, and returns every visible item by its `ref`."""
        path = self.store.parent / f"{self.store.name}-rows-{next(self._batches)}.jsonl"
        path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
        self.run("add", path)
        return {item["ref"]: item for item in self.search()}

    def tamper(self, sql):
        """Runs SQL as another program would. `check` then finds the rows that have changed."""
        subprocess.run(["sqlite3", "-bail", self.store / "catalogue.db", ".timeout 60000", sql], check=True,
                       stdout=subprocess.DEVNULL, timeout=120)

    @contextmanager
    def mounted(self, point, *options):
        point.mkdir(exist_ok=True)
        self.run("mount", *options, point)
        try:
            yield point
        finally:
            if subprocess.run(self.command("unmount", point), capture_output=True, timeout=60).returncode:
                subprocess.run(["fusermount3", "-uz", point], capture_output=True, timeout=60)


def daemon_of(point):
    """The id of the process that serves a mount."""
    return int(os.getxattr(point, "user.newsfs.pid"))


def eventually(check, seconds=30):
    """Returns the first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return result
