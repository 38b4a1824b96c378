"""Labelled text from a grammar, with names drawn from newsfs's own lists.

A rule is "= name: a b c", where "_" is a space and "~" is nothing, or "= name" and then one
alternative a line. In an alternative, {name} is a rule, [a|b] a choice and <P…> a name of that kind;
"¶" ends a line and "⟨⟩" are plain angle brackets. Text from "^" is in capitals, and from "%" in title
case, up to "$" or the end of the line.
"""

import bisect
import itertools
import math
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from teachers import Span

HERE = Path(__file__).parent
DATA = HERE.parents[2] / "ingest/data/names"
HAN = re.compile("[\u4e00-\u9fff]")
WITH_TITLE = re.compile("[老氏公某总家]$|先生|小姐|女士|老师|夫人|主席|总理|教授|同志|^[老小]")
PLAIN = str.maketrans("¶⟨⟩", "\n<>")

Example = tuple[str, list[Span]]
Draw = Callable[[], str]


def any_of(choices: Iterable[str]) -> Draw:
    listed = sorted(choices)
    return lambda: listed[int(random.random() * len(listed))]


def weighted(choices: Iterable[tuple[str, float]]) -> Draw:
    words, weights = zip(*choices)
    totals = list(itertools.accumulate(weights))
    return lambda: str(words[bisect.bisect(totals, random.random() * totals[-1])])


def lines_of(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]


def word_list(name: str) -> dict[str, set[str]]:
    """Each word's traits, and its cost if it has one."""
    words: dict[str, set[str]] = defaultdict(set)
    for line in lines_of(DATA / name):
        if line[0] == "[":
            traits = line.strip("[]").split()
        else:
            for word in line.split():
                words[word].update(traits)
    return words


def aliases(*files: str) -> list[str]:
    lines = (line for file in files for line in lines_of(DATA / file) if line[0] != "[")
    names = (name.strip(" ~") for line in lines for name in re.split("[=,]", line))
    return [name for name in names if name and not re.search(r"[$(]", name)]


def places() -> list[tuple[str, list[str]]]:
    """Each row of the gazetteer with its country."""
    rows = [line.split("\t") + [""] * 5 for line in lines_of(DATA / "places.tsv")]
    countries = itertools.accumulate(rows, lambda last, row: row if row[0] == "0" else last)
    return [(country[1], row) for country, row in zip(countries, rows)]


def inventor(models: Iterable[str]) -> Draw:
    """New words that are spelt like the models."""
    following = defaultdict(list)
    for word in sorted(models):
        padded = f"^^^{word}$"
        for at in range(len(word) + 1):
            following[padded[at : at + 3]].append(padded[at + 3])

    def invent() -> str:
        word = "^^^"
        while word[-1] != "$":
            word += random.choice(following[word[-3:]])
        return word[3:-1].capitalize() if 7 < len(word) < 16 else invent()

    return invent


def english_draws(frequency: Callable[[str], float], prose: Sequence[str]) -> dict[str, Draw]:
    words, gazetteer = word_list("words-en.txt"), places()
    organisations = [n for n in aliases("organisations.txt", "organisations-quoted.txt") if not HAN.search(n)]

    def having(trait: str) -> Draw:
        found = (word.capitalize() for word in sorted(words) if trait in words[word] and word.isalpha())
        return weighted((word, frequency(word)) for word in found if trait == "common" or word.lower() not in plain)

    def towns(power: float, wanted: Callable[[str, list[str]], bool]) -> Draw:
        rows = (row for country, row in gazetteer if wanted(country, row))
        return weighted((row[1], (min(int(row[3]), 5000) + 1) ** power) for row in rows)

    def stretch(least: int, most: int) -> Draw:
        def draw() -> str:
            run = random.choice(prose).split()
            return " ".join(run[random.randrange(max(len(run) - most, 1)) :][: random.randint(least, most)])

        return draw

    plain = {word for word, traits in words.items() if "common" in traits}
    europe = {"United Kingdom", "Germany", "France", "Italy", "Spain", "Netherlands", "Belgium", "Portugal"}
    invented = inventor(
        [word for word, traits in words.items() if traits & {"given", "surname"} and word.isascii() and word.isalpha()]
        + [row[1].lower() for _, row in gazetteer if row[1].isascii() and row[1].isalpha()]
    )
    countries = towns(1, lambda _, row: row[0] == "0")
    short = any_of("U.S. U.S. US UK Britain England Scotland Wales USA UAE DRC America".split())
    return {
        "given": having("given"),
        "surname": having("surname"),
        "noun": having("common"),
        "invented": invented,
        "shouted": lambda: invented()[:6].upper(),
        "country": lambda: short() if random.random() < 0.1 else countries(),
        "demonym": any_of(row[7].split("|")[0] for _, row in gazetteer if row[0] == "0" and row[7]),
        "region": towns(0.5, lambda _, row: row[0] == "1"),
        "city": towns(1.1, lambda _, row: bool(row[4])),
        "small_town": towns(0, lambda _, row: bool(row[4])),
        "us_city": towns(2, lambda country, row: country == "United States" and row[0] != "0" and int(row[3]) > 300),
        "us_state": towns(0.5, lambda country, row: country == "United States" and row[0] == "1"),
        "club_town": towns(1, lambda country, row: bool(row[4]) and (country in europe or random.random() < 0.05)),
        "listed_person": any_of(name for name in aliases("people.txt") if re.fullmatch(r"(?!Pres)\w+ \w+", name)),
        "listed_organisation": any_of(organisations),
        "listed_organisation_one": any_of(name for name in organisations if " " not in name),
        "words": stretch(3, 8),
        "few_words": stretch(2, 3),
    }


def chinese_draws(prose: Sequence[Sequence[str]]) -> dict[str, Draw]:
    words, gazetteer = word_list("words-zh.txt"), places()
    table = [line.split("\t") + [""] * 8 for line in lines_of(HERE / "characters-zh.tsv")]
    surname, first, second, only, opening, middle, closing, stem = (
        weighted((row[0], math.exp(-int(row[column]) / 12)) for row in table if row[column]) for column in range(1, 9)
    )
    surnames = {row[0] for row in table if row[1] and int(row[1]) < 75}
    sounds = {row[0] for row in table if row[6] and int(row[6]) < 75}
    people = [word for word, traits in words.items() if "person" in traits and "common" not in traits]
    people = [word for word in people if not WITH_TITLE.search(word)]
    organisations = [name for name in aliases("organisations.txt") if HAN.search(name)]

    def towns(power: float, wanted: Callable[[str, list[str]], bool], full: bool = False) -> Draw:
        rows = [row for country, row in gazetteer if row[2] and wanted(country, row)]
        spellings = [(row, [row[2], *filter(HAN.match, row[6].split("|"))]) for row in rows]
        return weighted(
            (name, (min(int(row[3]), 20000) + 10) ** power * (2 if name == row[2] else 1) / len(names))
            for row, names in spellings
            for name in names
            if len(name) > 1 and (not full or name[-1] in "省市县区")
        )

    def stretch(least: int, most: int) -> Draw:
        def draw() -> str:
            run = random.choice(prose)
            return "".join(run[random.randrange(max(len(run) - most, 1)) :][: random.randint(least, most)])

        return draw

    levels: dict[str, Callable[[str, list[str]], bool]] = {
        "province": lambda country, row: country == "China" and row[0] == "1",
        "city": lambda country, row: country == "China" and bool(row[4]) and int(row[3]) >= 300,
        "county": lambda country, row: country == "China" and row[0] == "2" and int(row[3]) < 1000,
    }
    return {
        **{name: towns(0.8 * (name == "city"), wanted) for name, wanted in levels.items()},
        **{f"{name}_full": towns(0.3, wanted, True) for name, wanted in levels.items()},
        "country": towns(0.5, lambda _, row: row[0] == "0"),
        "foreign_city": towns(0.8, lambda country, row: country != "China" and row[0] != "0"),
        "township": any_of(word for word, traits in words.items() if "place" in traits and word[-1] in "镇乡村山河湖"),
        "surname": surname,
        "given1": only,
        "given2": lambda: first() + second(),
        "any_character": any_of(row[0] for row in table),
        "stem": lambda: stem() + stem() + (stem() if random.random() < 0.15 else ""),
        "sounds": lambda: opening()
        + "".join(middle() for _ in range(random.choice((0, 1, 1, 1, 2, 2, 3, 4))))
        + closing(),
        "listed_native": any_of(word for word in people if word[0] in surnames and len(word) < 4),
        "listed_foreign": any_of(word for word in people if set(word) <= sounds),
        "listed_person": any_of(n for n in aliases("people.txt") if HAN.match(n) and not WITH_TITLE.search(n)),
        "listed_organisation": any_of(organisations),
        "listed_firm": any_of(name for name in organisations if len(name) < 4 and name[-1] not in "部委会局社院党军盟"),
        "english": inventor(word for word in word_list("words-en.txt") if word.isascii() and word.isalpha()),
        "noun": lambda: next(word for word in iter(stretch(1, 1), None) if len(word) == 2),
        "salad": stretch(3, 8),
        "salad_short": stretch(1, 4),
    }


class Grammar:
    def __init__(self, language: str, draws: dict[str, Draw]) -> None:
        self.draws = draws
        alternatives: dict[str, list[str]] = {}
        for line in lines_of(HERE / f"grammar-{language}.txt"):
            if rule := re.fullmatch(r"= (\w+)(?:: (.*))?", line):
                words = (rule[2] or "").replace("~", "\0").split()
                current = alternatives[rule[1]] = [re.sub(r"_(?![a-z_0-9]*\})", " ", w).strip("\0") for w in words]
            else:
                current.append(line)
        for name, choices in alternatives.items():
            draws[name] = self.choice([self.sequence(re.split(r"(\{\w+\}|[][|])", text)[::-1]) for text in choices])

    @staticmethod
    def choice(choices: list[Draw]) -> Draw:
        return lambda: choices[int(random.random() * len(choices))]()

    def sequence(self, pieces: list[str]) -> Draw:
        """Takes pieces from the end of the list, up to the end of the alternative."""
        parts: list[Draw] = []
        while pieces and pieces[-1] not in ("|", "]"):
            piece = pieces.pop()
            if piece == "[":
                choices = [self.sequence(pieces)]
                while pieces.pop() == "|":
                    choices.append(self.sequence(pieces))
                parts.append(self.choice(choices))
            elif piece:
                parts.append(self.leaf(piece))
        return parts[0] if len(parts) == 1 else lambda: "".join([part() for part in parts])

    def leaf(self, piece: str) -> Draw:
        name = piece[1:-1]
        return (lambda: self.draws[name]()) if piece[0] == "{" else (lambda: piece)

    def example(self, rule: str) -> Example:
        marked = re.sub(r"\^([^$¶]*)\$?", lambda match: match[1].upper(), self.draws[rule]())
        marked = re.sub(r"^%([^$¶]*)", lambda match: title_case(match[1]), marked)
        marked = re.sub(r"  +| (?=[,.]\s|'s )", lambda match: match[0][2:] or " " * (len(match[0]) > 1), marked)
        text, spans = "", []
        for number, piece in enumerate(re.split("<([PLO][^<>]*)>", marked)):
            if number % 2:
                spans.append((len(text), len(text) + len(piece) - 1, piece[0]))
            text += piece[number % 2 :]
        return text.translate(PLAIN), spans


def title_case(text: str) -> str:
    return re.sub(r"(?<![\w'’<])(?!(?:of|the|in|to|and|a|for|on) )[a-z]", lambda match: match[0].upper(), text)
