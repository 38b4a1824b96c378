"""Made-up news with the skew of real news, the same on every run.

Words come at their real frequencies, and people, places and sources by Zipf's law. Most events have
one story and a few have hundreds. One story in eight reprints another, whole, cut or under a new
headline. A third are Chinese. The sentences mean nothing, so this measures costs and not quality.
"""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import numpy

DATA = Path(__file__).resolve().parents[2] / "ingest/data"
FIRST_DAY = date(1960, 1, 1)  # so that ten million items end before today
STORIES_A_DAY = 500
CHINESE_SHARE = 1 / 3
REPRINT_SHARE = 1 / 8
LARGEST_EVENT = 400
PEOPLE = 200_000
SOURCES = 300
SENTENCE_WORDS = 18
SUBJECT_WORDS = 12
SUBJECT_RARITY = range(44, 63)
URN_SIZE = 1 << 23

Row = dict[str, str]


class Urn:
    """Draws with replacement, in proportion to the weights (by default, to one over the rank)."""

    def __init__(self, things: Sequence[str], weights: Sequence[float] | None = None) -> None:
        shares = numpy.array(weights) if weights else 1 / numpy.arange(2, len(things) + 2)
        counts = numpy.ceil(shares * min(URN_SIZE, 100 * len(things)) / shares.sum()).astype(int)
        self.balls = numpy.repeat(numpy.array(things, dtype=object), counts)

    def draw(self, chance: numpy.random.Generator, count: int) -> list[str]:
        return list(self.balls[chance.integers(len(self.balls), size=count)])


@dataclass
class Language:
    words: Urn
    subjects: list[str]
    people: Urn
    places: Urn
    sources: Urn
    space: str
    stop: str
    quote: str
    dateline: str


def data_lines(name: str) -> list[str]:
    return [line for line in (DATA / name).read_text(encoding="utf-8").split("\n") if line and line[0] != "#"]


def rarities(chinese: bool) -> dict[str, int]:
    found, rarity = {}, 0
    for line in data_lines("words/rarity.txt"):
        if line[0] == "[":
            rarity = int(line.strip("[rarity]"))
        else:
            found.update({word: rarity for word in line.split() if word.isalpha() and word.isascii() != chinese})
    return found


def cities(chinese: bool) -> list[str]:
    rows = [row for row in (line.split("\t") for line in data_lines("names/places.tsv")) if row[0] == "2"]
    return [name for row in sorted(rows, key=lambda row: -int(row[3] or 0)) if (name := row[2 if chinese else 1])]


def people(chinese: bool) -> list[str]:
    """The well known, then strangers made of parts of their names."""
    pairs = [line.split(" = ") for line in data_lines("names/people.txt") if " = " in line]
    chance = random.Random(1)
    if chinese:
        known = [others.split(",")[0] for _, others in pairs]
        # A Chinese name is a surname of one syllable and a given name; a foreign one has a form with a dot.
        native = [name for (key, others), name in zip(pairs, known)
                  if len(name) == 3 and "·" not in others and re.fullmatch(r"[^aeiou ]+[aeiou]+(ng?)? \w+", key)]
        surnames, given = [name[0] for name in native], "".join(name[1:] for name in native)
        return known + [chance.choice(surnames) + "".join(chance.choices(given, k=2)) for _ in range(PEOPLE)]
    known = [key for key, _ in pairs if key.isascii()]
    return known + [f"{chance.choice(known).split()[0]} {chance.choice(known).split()[-1]}" for _ in range(PEOPLE)]


def language(chinese: bool) -> Language:
    words = rarities(chinese)
    subjects = [word for word, rarity in words.items() if rarity in SUBJECT_RARITY and len(word) > 1]
    places = cities(chinese)
    sources = [f"{place}日报" if chinese else f"{place} Herald" for place in places[:SOURCES]]
    return Language(Urn(list(words), [10 ** (-rarity / 10) for rarity in words.values()]), subjects,
                    Urn(people(chinese)), Urn(places), Urn(sources),
                    *(("", "。", "，{}表示，", "在{}，") if chinese else (" ", ". ", "{} said", "In {},")))


class Newsroom:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.bulk = numpy.random.default_rng(seed)
        self.languages = language(False), language(True)

    def story(self, tongue: Language, subject: list[str], names: list[str], place: str) -> tuple[str, list[str]]:
        """A headline and sentences. Every sixth word is one of the event's own."""
        sentences = min(80, 2 + int(self.chance.lognormvariate(1.7, 0.7)))
        words = tongue.words.draw(self.bulk, sentences * SENTENCE_WORDS + 4)
        title = self.chance.sample(subject, 4) + words[-4:]
        words[2::6] = self.chance.choices(subject, k=len(words[2::6]))
        words[0] = tongue.dateline.format(place)
        for at in range(SENTENCE_WORDS // 2, len(words) - 4, 3 * SENTENCE_WORDS):
            words[at] = tongue.quote.format(self.chance.choice(names))
        lines = (tongue.space.join(words[at:at + SENTENCE_WORDS]) for at in range(0, len(words) - 4, SENTENCE_WORDS))
        return tongue.space.join(title).capitalize(), [line[0].upper() + line[1:] + tongue.stop for line in lines]

    def event(self) -> Iterator[Row]:
        tongue = self.languages[self.chance.random() < CHINESE_SHARE]
        subject = self.chance.sample(tongue.subjects, SUBJECT_WORDS)
        names, (place,) = tongue.people.draw(self.bulk, 3), tongue.places.draw(self.bulk, 1)
        size = min(LARGEST_EVENT, int(self.chance.paretovariate(1.4)))
        sources = iter(tongue.sources.draw(self.bulk, 2 * size))
        for _ in range(size):
            title, sentences = self.story(tongue, subject, names, place)
            yield {"title": title, "source": next(sources), "body": "".join(sentences).strip()}
            if self.chance.random() < REPRINT_SHARE / (1 - REPRINT_SHARE):
                title = self.chance.choice((title, tongue.space.join(subject[:6]).capitalize()))
                kept = self.chance.choice((len(sentences), len(sentences) - len(sentences) // 5))
                yield {"title": title, "source": next(sources), "body": "".join(sentences[:kept]).strip()}

    def stream(self) -> Iterator[Row]:
        """The stories of many running events, mixed."""
        running = [self.event() for _ in range(STORIES_A_DAY // 25)]
        while True:
            desk = self.chance.randrange(len(running))
            if (row := next(running[desk], None)) is None:
                running[desk] = self.event()
            else:
                yield row


def day_of(number: int) -> date:
    return FIRST_DAY + timedelta(days=number // STORIES_A_DAY)


def stories(first: int, count: int) -> Iterator[Row]:
    """`count` stories, dated as if `first` had gone before them."""
    for number, row in enumerate(itertools.islice(Newsroom(first).stream(), count), first):
        yield row | {"date": f"{day_of(number)}T{number % STORIES_A_DAY * 24 // STORIES_A_DAY:02}:{number % 60:02}:00Z"}
