"""Readers for the open data behind ingest/data/names. Runs in make-names's work directory."""

import json
import re
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import icu

HAN = re.compile("[\u4e00-\u9fff]+")
SIMPLIFY = icu.Transliterator.createInstance("Hant-Hans")


@dataclass
class Sense:
    """One entry of CC-CEDICT."""

    pinyin: str
    glosses: list[str]

    @property
    def proper(self) -> bool:
        return self.pinyin[0].isupper()


@dataclass
class Synset:
    """One meaning in WordNet."""

    topic: int
    words: list[str]
    pointers: list[tuple[str, str, str]]  # symbol, target, the words that it joins


def load(name: str) -> Any:
    return json.loads(Path(name).read_text(encoding="utf-8"))


def plain(name: str) -> str:
    """The letters that the program compares."""
    return "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if c.isalnum())


@cache
def cedict() -> dict[str, list[Sense]]:
    senses = defaultdict(list)
    for _, word, pinyin, glosses, *_ in load("cedict.json"):
        if glosses and HAN.fullmatch(word.replace("·", "")):
            senses[word].append(Sense(pinyin, [glosses] if isinstance(glosses, str) else glosses))
    return dict(senses)


@cache
def wordnet(part: str) -> dict[str, Synset]:
    synsets = {}
    for line in Path(f"/usr/share/wordnet/data.{part}").read_text(encoding="latin-1").splitlines():
        if not line.startswith(" "):
            fields = line.split(" | ")[0].split()
            at = 4 + 2 * int(fields[3], 16)
            words = [re.sub(r"\(.*", "", word).replace("_", " ") for word in fields[4:at:2]]
            starts = range(at + 1, at + 1 + 4 * int(fields[at]), 4)
            pointers = [(fields[i], fields[i + 1], fields[i + 3]) for i in starts]
            synsets[fields[0]] = Synset(int(fields[1]), words, pointers)
    return synsets


def table(path: str) -> Iterator[list[str]]:
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return (line.split("\t") for line in lines if line and not line.startswith("#"))


def write_sections(path: Path, heading: str, sections: dict[str, Iterable[str]]) -> None:
    """Write a word list in the form that ingest/analyse/names/compile.c reads."""
    lines = [heading]
    for traits, words in sorted(sections.items()):
        text = " ".join(sorted({word.replace(" ", "_") for word in words}))
        lines += [f"[{traits}]", *textwrap.wrap(text, 200, break_on_hyphens=False)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
