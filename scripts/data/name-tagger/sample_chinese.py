"""Write labelled Chinese phrases: sample_chinese.py WORK_DIRECTORY N_PHRASES.

No Chinese news is openly licensed, so phrases are sampled from libime's trigram model, tilted towards
the words of newspapers. They make sense only a few words at a time, which is all the tagger sees.
LAC and the word lists label them. Where the two disagree the label is "?", which training ignores.
"""

import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import tokens as t
import torch
from grammar import Draw, weighted, word_list
from teachers import Lac, Span

BACK_OFF = 0.6  # of the model's own chance of going to a shorter context
NEWSWORTHY = {"person", "place", "proper", "title", "role", "says", "body", "feature", "locative"}


def phrases(arpa: Path, count: int) -> Iterator[list[str]]:
    listed = word_list("words-zh.txt")
    for word, traits in word_list("cues-zh.txt").items():
        listed[word] |= traits
    after: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
    for row in (line.rstrip("\n").split("\t") for line in arpa.open(encoding="utf-8")):
        if len(row) > 1 and "<" not in row[1]:
            *context, word = row[1].split(" ")
            after[tuple(context)][word] = 10 ** float(row[0])

    # The costs of the listed words come from newspapers.
    tilts = {}
    for word, chance in after[()].items():
        cost = min((int(trait) for trait in listed.get(word, ()) if trait.isdigit()), default=150)
        tilts[word] = min(2.718 ** (-cost / 10) / chance, 8) ** 0.6 * (1 + 2 * bool(listed[word] & NEWSWORTHY))
    draws: dict[tuple[str, ...], tuple[float, Draw]] = {}

    def next_word(context: tuple[str, ...]) -> str:
        if context not in draws and context in after:
            known = after[context]
            draws[context] = (
                1 - BACK_OFF * (1 - sum(known.values())) if context else 1,
                weighted((word, chance * tilts[word]) for word, chance in known.items()),
            )
        if context in draws and random.random() < draws[context][0]:
            return draws[context][1]()
        return next_word(context[1:])

    rare = weighted((word, (chance * tilts[word]) ** 0.5) for word, chance in after[()].items())
    for _ in range(count):
        words = [rare() if random.random() < 0.3 else next_word(())]
        for _ in range(random.randint(4, 12)):
            words.append(next_word(tuple(words[-2:])))
        yield words


def listed_kind(traits: int) -> str:
    if traits & t.ORGANISATION:
        return "O"
    return "P" if traits & t.PERSON else "L" if traits & t.PLACE else ""


def agreed(text: str, tokens: t.Array, found: list[Span], lac: Lac) -> list[Span]:
    words = [
        (start, start + size // 3, traits) for start, size, traits in tokens[["start", "phrase", "traits"]].tolist()
    ]
    words = [word for word in words if word[1] > word[0]]
    spans: list[Span] = []
    for start, end, kind in found:
        within = [word for word in words if word[0] < end and word[1] > start]
        whole = bool(within) and within[0][0] == start and within[-1][1] == end
        traits = within[-1][2] if within else 0
        if kind == "M" or (whole and len(within) == 1 and traits & t.DEMONYM):
            continue
        if whole and len(within) == 1 and end - start > 1:
            known = text[start:end] in lac.ids and not listed_kind(traits) and not traits & t.PROPER
            sure = listed_kind(traits) == kind or (known and not traits & t.COMMON)
            if listed_kind(traits) and not traits & t.COMMON and text[start:end] not in lac.ids:
                kind, sure = listed_kind(traits), True
        elif kind == "O":
            sure = whole and bool(traits & t.BODY) and len(within) < 5 and listed_kind(within[0][2]) == "L"
            sure = sure and not any(word[2] & t.STOP for word in within)
        else:
            sure = kind == "L" and whole and len(within) == 2 and bool(traits & t.FEATURE)
        if not sure and whole and all(word[2] & t.COMMON and word[1] - word[0] > 1 for word in within):
            if not traits & (t.BODY | t.FEATURE) and not any(listed_kind(word[2]) for word in within):
                continue
        spans.append((start, end, kind if sure else "?"))
    for number, (start, end, traits) in enumerate(words):
        if any(start < span[1] and end > span[0] for span in spans):
            continue
        if traits & t.DEMONYM:
            spans.append((start, end, "?"))
        elif (kind := listed_kind(traits)) and not traits & t.COMMON:
            body = next((word for word in words[number + 1 : number + 4] if word[2] & (t.BODY | t.FEATURE)), None)
            sure = body is None and end - start > 2 and kind != "P"
            spans.append((start, body[1] if body else end, kind if sure else "?"))
    return sorted(spans)


def main(work: Path, count: int) -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    random.seed(1)
    sampled = list(phrases(work / "lm_sc.arpa", count))
    texts = ["".join(words) for words in sampled]
    lac = Lac(work / "LAC-2.1.2")
    rows = zip(sampled, texts, t.by_text(t.tokens_of(work, "zh", texts)), lac.tag(texts))
    with (work / "zh-sampled.jsonl").open("w", encoding="utf-8") as file:
        for words, text, tokens, found in rows:
            print(json.dumps([words, agreed(text, tokens, found, lac)], ensure_ascii=False), file=file)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
