"""The training text: labelled examples from each source, often with other names put in."""

import gzip
import json
import random
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from grammar import WITH_TITLE, Example, Grammar, any_of, chinese_draws, english_draws, title_case, weighted
from teachers import Span

Source = Callable[[], Example]
KINDS = {"persons": "P", "places": "L", "organisations": "O"}


def json_lines(path: Path) -> list[Example]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [(text, [(start, end, kind) for start, end, kind in spans]) for text, spans in rows]


def published(corpora: Path, name: str) -> list[Example]:
    """A row lists its distinct names, which are found again in each line of its text."""
    examples = []
    for row in map(json.loads, gzip.open(corpora / f"names-{name}.jsonl.gz", "rt", encoding="utf-8")):
        kinds = {name: kind if len(name) > 1 else "?" for label, kind in KINDS.items() for name in row[label]}
        names = "|".join(map(re.escape, sorted(kinds, key=len, reverse=True))) or "(?!)"
        pattern = re.compile(rf"(?<![A-Za-z])(?:{names})(?![A-Za-z])")
        for line in row["text"].split("\n"):
            examples.append((line, [(*match.span(), kinds[match[0]]) for match in pattern.finditer(line)]))
    return examples


def with_other_names(example: Example, other: Callable[[str, str], str], share: float) -> Example:
    old, text, at = example[0], "", 0
    spans: list[Span] = []
    for start, end, kind in example[1]:
        name = old[start:end]
        if kind in "PLO" and random.random() < share:
            name = other(name, kind)
        text += old[at:start]
        spans.append((len(text), len(text) + len(name), kind))
        text, at = text + name, end
    return text + old[at:], spans


def mixture(sources: list[tuple[Source, float]]) -> Source:
    number = weighted((str(i), weight) for i, (_, weight) in enumerate(sources))
    return lambda: sources[int(number())][0]()


def joined(example: Example) -> Example:
    """BERT tends to begin a new name within "U.N." and "Ki-moon"."""
    text, spans = example[0], example[1][:1]
    for start, end, kind in example[1][1:]:
        if kind == spans[-1][2] and text[spans[-1][1] : start] in ("", ".", "&", "-" * (kind == "P")):
            start = spans.pop()[0]
        spans.append((start, end, kind))
    return text, spans


def english(work: Path, corpora: Path) -> Source:
    taught = [joined(example) for path in sorted(work.glob("en-*.jsonl")) for example in json_lines(path)]
    gold = [e for name in ("en-wikigold", "en-uner") for e in published(corpora, name) if e[0] != e[0].lower()]
    prose = [run for text, _ in taught for run in re.findall(r"(?: [a-z]+\b){5,}", text)]
    ranks = json.loads((work / "ranks-en.json").read_text(encoding="utf-8"))
    grammar = Grammar("en", english_draws(lambda word: float((ranks.get(word, 300_000) + 3000) ** -0.9), prose))

    seen: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for text, spans in taught + gold:
        for start, end, kind in spans:
            if text[start].isupper() and not text[start:end].isupper() and "\n" not in text[start:end]:
                seen[kind, " " in text[start:end]].add(text[start:end])
    real = {key: any_of(names) for key, names in seen.items()}

    def other(name: str, kind: str) -> str:
        rules = {"P": ("last", "full"), "L": ("place_one", "place"), "O": ("organisation_one", "organisation")}
        new = (real[kind, " " in name] if random.random() < 0.3 else grammar.draws[rules[kind][" " in name]])()
        return new.upper() if name.isupper() and len(name) > 4 else new

    def varied(examples: list[Example]) -> Example:
        text, spans = with_other_names(random.choice(examples), other, random.choice((0, 0.3, 0.7)))
        style = random.random()
        if style < 0.08:  # as a headline
            headline = text.split("\n")[0][:90].rsplit(" ", 1)[0]
            cased = headline.upper() if style < 0.03 else title_case(headline)
            if len(cased) == len(headline):
                return cased + "\n", [(a, min(b, len(cased)), k) for a, b, k in spans if a < len(cased)]
        return text + "\n", spans

    def invented() -> Example:
        text, spans = grammar.example("sentence")
        return text[0].upper()[0] + text[1:] + " ", spans

    return mixture([(lambda: varied(taught), 12), (lambda: varied(gold), 2.5), (invented, 9)])


def without_titles(text: str, spans: list[Span]) -> Example:
    """LAC and the lists take 王先生 for one name."""
    return text, [(a, b, "?" if kind == "P" and WITH_TITLE.search(text[a:b]) else kind) for a, b, kind in spans]


def chinese(work: Path, corpora: Path) -> Source:
    rows = json_lines(work / "zh-sampled.jsonl")
    sampled = [without_titles("".join(words), spans) for words, spans in rows]
    named = [example for example in sampled if any(kind != "?" for _, _, kind in example[1])]
    gold = published(corpora, "zh-uner")
    grammar = Grammar("zh", chinese_draws([words for words, spans in rows if not spans]))

    def other(name: str, kind: str) -> str:
        rules = {
            "P": ("native", "native", "foreign"),
            "L": ("country", "city", "province", "county", "foreign_city", "area", "small"),
            "O": ("firm", "organ", "school", "foreign_organ", "listed_organisation", "team_name"),
        }
        return grammar.draws[random.choice(rules[kind])]()

    def varied(examples: list[Example], endings: str) -> Example:
        text, spans = with_other_names(random.choice(examples), other, random.choice((0, 0.7)))
        return text + random.choice(endings).strip(), spans

    return mixture(
        [
            (lambda: varied(sampled, "，，，。。、；"), 6),
            (lambda: varied(named, "，，，。。、；"), 2),
            (lambda: varied(gold, " "), 1.3),
            (lambda: grammar.example("sentence"), 5),
            (lambda: grammar.example("passage"), 1),
        ]
    )
