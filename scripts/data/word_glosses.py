"""Writes ingest/data/words/glosses.txt. Runs in make-names's work directory, after the names are made."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from name_sources import HAN, cedict, plain, table

HEADING = """\
# The English words that a Chinese term stands for. Made by scripts/data/make-names from CC-CEDICT
# (CC BY-SA 4.0) and the lists in ../names; see ../names/CREDITS.md."""
GLOSSES_MAX = 3
SENSES_READ = 3
CITY_THOUSANDS = 100
ASIDE = re.compile(r"\(.*?\)|^abbr\. for \S*\[.*?\],?")
NOTE = re.compile(r"[\[|:]|^(surname|see|variant of|abbr\.) ")  # a sense that refers to another entry
SHORTHAND = {"sb", "sth", "etc", "lit", "fig", "oneself"}

Glosses = dict[str, list[str]]


def listed(text: str) -> set[str]:
    return {word for line in text.splitlines() if not line.startswith(("#", "[")) for word in line.split()}


def words_of(phrase: str, empty: set[str]) -> list[str]:
    bare = phrase.split(",")[0]
    return [word for part in re.findall(r"[^\W\d]+", bare) if (word := plain(part)).isascii() and word not in empty]


def dictionary(empty: set[str]) -> Glosses:
    glosses = {}
    for word, senses in cedict().items():
        texts = [ASIDE.sub("", gloss) for sense in senses for gloss in sense.glosses]
        parts = [part for text in texts for part in text.split("; ")]
        phrases = [words_of(part, empty) for part in parts if not NOTE.search(part)][:SENSES_READ]
        glosses[word] = [each for phrase in phrases if len(phrase) <= GLOSSES_MAX for each in phrase]
    return glosses


def people(path: Path, empty: set[str]) -> Iterator[tuple[str, list[str]]]:
    """A person is glossed by the surname, where that is listed alone."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            names = re.split(r" = |, ", line)
            english = next((name for name in names if name.isascii() and " " not in name), names[0])
            yield from ((name, words_of(english, empty)) for name in names if HAN.fullmatch(name))


def places(path: Path, empty: set[str]) -> Iterator[tuple[str, list[str]]]:
    for level, english, chinese, thousands, *rest in sorted(table(str(path)), key=lambda row: -int(row[3] or 0)):
        name = re.sub(r"(?<=..)[省市县州区]$", "", chinese)
        if HAN.fullmatch(name) and (level != "2" or len(name) == 2 or int(thousands or 0) >= CITY_THOUSANDS):
            hints = rest[3].split("|") if level == "0" and len(rest) > 3 else []
            demonyms = [hint.lower() for hint in hints if hint.isascii() and hint.isalpha() and not hint.isupper()]
            yield name, words_of(english, empty) + demonyms[:1]


def pairs(name: str) -> set[str]:
    return {name[at : at + 2] for at in range(len(name) - 1)}


def main(names: Path) -> None:
    words = names.parent / "words"
    grammar = (words / "grammar.txt").read_text(encoding="utf-8")
    empty = listed(grammar[: grammar.index("[negates]")]) | SHORTHAND
    terms = listed("".join((words / name).read_text(encoding="utf-8") for name in ("rarity.txt", "categories.txt")))
    glosses = {word: english for word, english in dictionary(empty).items() if word in terms and english}

    named: Glosses = {}
    for name, english in [*people(names / "people.txt", empty), *places(names / "places.tsv", empty)]:
        named.setdefault(name, english)
    # A name that the vocabulary lacks is read as its pairs of characters.
    uses = Counter(pair for name in named if name not in terms for pair in pairs(name))
    for name, english in named.items():
        if name not in terms:
            glosses |= {pair: english for pair in pairs(name) if uses[pair] == 1 and pair not in terms}
        elif len(name) > 2 or name not in glosses or cedict()[name][0].proper:
            glosses[name] = english

    lines = [
        " ".join([word, *list(dict.fromkeys(english))[:GLOSSES_MAX]])
        for word, english in sorted(glosses.items())
        if len(word) > 1 and english and word not in empty
    ]
    (words / "glosses.txt").write_text("\n".join([HEADING, *lines]) + "\n", encoding="utf-8")


main(Path(sys.argv[1]))
