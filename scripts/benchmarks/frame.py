"""What every benchmark shares: inputs, stores, mounts, timing and the printed row."""

import gzip
import json
import secrets
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import generate

ROOT = Path(__file__).resolve().parents[2]
FILES_IN_FOLDER = 1000
GENERATED_ARTICLES = 50_000
LOT_SIZE = 115_000  # stories, which make 100,000 items and their copies

Command = Sequence[str | Path]


def run_quietly(command: Command) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@contextmanager
def running(command: Command) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def seconds(work: Command | Callable[[], object], runs: int = 1) -> float:
    """The median wall time of a command or a function."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work() if callable(work) else run_quietly(work)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the most that one process held, with the pages of mapped files

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.megabytes:.0f} MB"


def cost_of(command: Command) -> Cost:
    with tempfile.NamedTemporaryFile("r") as output:
        run_quietly(["/usr/bin/time", "--format=%e %U %S %M", f"--output={output.name}", *command])
        wall, user, system, kilobytes = map(float, output.read().split())
    return Cost(wall, user + system, kilobytes * 1024 / 1e6)


def report(work: str, ours: float, peer: str, theirs: float, unit: str = "s") -> None:
    """Prints one row of costs, where less is better, with the peer's cost over ours."""
    print(f"{work:58} newsfs {ours:9.4g} {unit:3} {peer:>12} {theirs:9.4g} {unit:3} {theirs / ours:7.2f}x", flush=True)


def bytes_below(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


@dataclass
class Bench:
    program: Path
    work: Path
    corpora: Path | None
    samples: Path | None
    limit: int | None
    lots: int

    def newsfs(self, store: Path, *args: str | Path) -> list[str | Path]:
        return [self.program, "--store", store, *args]

    def status(self, store: Path) -> Any:
        return json.loads(subprocess.check_output(self.newsfs(store, "status", "--json")))

    def fresh(self, name: str) -> Path:
        """An empty folder."""
        shutil.rmtree(self.work / name, ignore_errors=True)
        (self.work / name).mkdir(parents=True)
        return self.work / name

    def kept(self, name: str, make: Callable[[Path], object]) -> Path:
        """A folder that `make` fills once, and that later benchmarks and runs use again."""
        done = self.work / f"{name}.done"
        if not done.exists():
            make(self.fresh(name))
            done.touch()
        return self.work / name

    def rows(self) -> list[dict[str, str]]:
        """The articles that have a headline and a body, thinned evenly to the limit."""
        if self.corpora is None:
            return list(generate.stories(0, self.limit or GENERATED_ARTICLES))
        rows = [row for path in sorted(self.corpora.glob("articles-*.jsonl.gz"))
                for row in map(json.loads, gzip.open(path, "rt", encoding="utf-8"))
                if row.get("title") and row.get("body")]
        return rows[::max(1, len(rows) // self.limit)][:self.limit] if self.limit else rows

    def articles(self) -> Path:
        """Those articles as text files: headline, then any date and source, then the body."""
        def write(folder: Path) -> None:
            for number, row in enumerate(self.rows()):
                path = folder / f"{number // FILES_IN_FOLDER:03}" / f"{number:06}.txt"
                path.parent.mkdir(exist_ok=True)
                head = "".join(f"{key.title()}: {row[key]}\n" for key in ("title", "date", "source") if row.get(key))
                path.write_text(f"{head}\n{row['body']}\n", encoding="utf-8")
        return self.kept("articles", write)

    @property
    def lot_size(self) -> int:
        return min(self.limit or LOT_SIZE, LOT_SIZE)

    def lot(self, number: int) -> Path:
        """A folder with a lot of generated stories as JSON Lines. Each lot goes on from the one before."""
        def write(folder: Path) -> None:
            with open(folder / f"lot-{number}.jsonl", "w", encoding="utf-8") as lines:
                encode = json.JSONEncoder(ensure_ascii=False).encode
                lines.writelines(encode(row) + "\n" for row in generate.stories(number * self.lot_size, self.lot_size))
        return self.kept(f"lot-{number}", write)

    def article_store(self) -> Path:
        return self.kept("article-store", lambda store: run_quietly(self.newsfs(store, "add", self.articles())))

    def lot_store(self, lots: int = 1) -> Path:
        """A store of the first lots. It grows from a copy of the store of a tenth as many."""
        def load(store: Path) -> None:
            if lots >= 10:
                run_quietly(["cp", "-a", f"{self.lot_store(lots // 10)}/.", store])
            for number in range(lots // 10, lots):
                cost = cost_of(self.newsfs(store, "add", self.lot(number)))
                print(f"Lot {number + 1} of {lots}: {cost}", flush=True)
        return self.kept(f"store-of-{lots}-lots", load)

    def copy_of(self, store: Path, name: str) -> Path:
        """A store to change, with its pages already on the disk."""
        copy = self.fresh(name)
        run_quietly(["cp", "-a", f"{store}/.", copy])
        run_quietly(["sync", "--file-system", copy])
        return copy

    def recoll_index(self) -> tuple[Path, float]:
        """Recoll's configuration folder for the articles, and the seconds that indexing them took."""
        def index(folder: Path) -> None:
            (folder / "recoll.conf").write_text(f"topdirs = {self.articles()}\ndefaultcharset = UTF-8\nnoaspell = 1\n")
            (folder / "seconds").write_text(str(seconds(["recollindex", "-c", folder])))
        folder = self.kept("recoll", index)
        return folder, float((folder / "seconds").read_text())

    @contextmanager
    def mounted(self, store: Path) -> Iterator[Path]:
        point = self.work / f"{store.name}-mount"
        point.mkdir(exist_ok=True)
        run_quietly(self.newsfs(store, "mount", point))
        try:
            yield point
        finally:
            run_quietly(self.newsfs(store, "unmount", point))

    @contextmanager
    def served(self, store: Path) -> Iterator[tuple[str, str]]:
        """Yields the address of `newsfs serve` and the token of a new admin."""
        name = secrets.token_hex(4)
        subprocess.run(self.newsfs(store, "user", "add", name, "--admin", "--password-stdin"),
                       input=secrets.token_hex(), text=True, check=True, stdout=subprocess.DEVNULL)
        token = subprocess.check_output(self.newsfs(store, "user", "token", name), text=True).strip()
        with running(self.newsfs(store, "serve", "--listen", "127.0.0.1:0")) as server:
            assert server.stdout is not None
            yield server.stdout.readline().split()[-1].rstrip("/"), token
