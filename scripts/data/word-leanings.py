"""Write ingest/data/words/leanings.txt: word-leanings.py TRAINING.jsonl.gz [VECTORS.npz]

TRAINING is NewsMTSC's training set, as rows of `text`, `target` and `tone` (-1, 0 or 1). VECTORS keeps the words'
vectors between runs. Needs numpy, scikit-learn, torch, transformers and vaderSentiment.

A logistic regression learns the tone towards a name from the words around it, each taken as its vector in a
multilingual model and its entries in two lexicons. The regression is linear, so it comes down to two numbers for each
word. Chinese words get theirs from the same vectors and from their English glosses.
"""

import gzip
import json
import re
import sys
import textwrap
from collections import defaultdict
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

Array = Any
WORDS = Path(__file__).resolve().parents[2] / "ingest/data/words"
TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# These four are also in ingest/analyse/tone.c.
HALF_WEIGHT_DISTANCE, BEFORE_WEIGHT, STEP, NEGATION_REACH = 5, 0.4, 0.25, 3
CREDIT = f"""\
# How each word makes a name near it look: "[leaning GOOD BAD]", in quarters of a log-odds against neutral.
# Written by scripts/data/word-leanings.py. Trained on NewsMTSC (Hamborg and Donnay 2021, MIT), with the vectors of
# {TEACHER} (Reimers and Gurevych, Apache-2.0), the VADER lexicon
# (Hutto and Gilbert 2014, MIT) and glosses.txt. The words are those of rarity.txt. Licence: CC BY-SA 4.0.
"""


def sections(name: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    heading = ""
    for line in (WORDS / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif not line.startswith("#"):
            found[heading] += line.split()
    return found


def embed(words: list[str]) -> Array:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(TEACHER), AutoModel.from_pretrained(TEACHER).eval()
    by_length: dict[int, dict[int, list[int]]] = defaultdict(dict)
    for number, word in enumerate(words):
        pieces = min(tokenizer([word, word.capitalize()])["input_ids"], key=len)
        by_length[len(pieces)][number] = pieces
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    with torch.inference_mode():
        for group in by_length.values():
            for batch in np.array_split(list(group), len(group) // 128 + 1):
                vectors[batch] = model(torch.tensor([group[number] for number in batch])).last_hidden_state.mean(1)
    return vectors


def describe(words: list[str], vectors: Array) -> Array:
    """A row of features for each word."""
    english = np.array([word.isascii() for word in words])
    for language in (english, ~english):
        vectors[language] -= vectors[language].mean(0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    lexicon = (files("vaderSentiment") / "vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
    vader = {line.split("\t")[0]: float(line.split("\t")[1]) / 2 for line in lexicon}
    listed = {word + ending: sign for heading, sign in (("good", 1.0), ("bad", -1.0))
              for word in sections("tone.txt")[heading] for ending in ("", "s", "d", "ed", "ing")}
    valence, own = (np.array([table.get(word, 0) for word in words]) for table in (vader, listed))
    common = np.flatnonzero(english)[:15_000]
    guessed = Ridge().fit(vectors[common], valence[common]).predict(vectors)
    halves = [2 * np.maximum(sign * values, 0) for values in (valence, own, guessed) for sign in (1, -1)]
    return np.column_stack([vectors, *halves]).astype(np.float32)


def surroundings(row: dict[str, Any], number_of: dict[str, int], features: Array, negations: set[str]) -> Array:
    """The features of the words around the target, weighted as tone.c does."""
    text = row["text"]
    start = text.find(row["target"])
    tokens = list(re.finditer(r"[A-Za-z]+(?:['’][a-z]{1,2}\b)?|\d+", text))
    first = sum(token.end() <= start for token in tokens)
    end = sum(token.start() < start + len(row["target"]) for token in tokens)
    total, weights, negated_until = np.zeros(features.shape[1]), 1.0, 0
    for place, token in enumerate(tokens):
        word = re.split("['’]", token[0].lower())[0]
        if place > 0 and text[tokens[place - 1].end():token.start()].strip(" -"):
            negated_until = 0
        if not first <= place < end:
            distance = first - place if place < first else place - end + 1
            weight = HALF_WEIGHT_DISTANCE / (HALF_WEIGHT_DISTANCE + distance) * (BEFORE_WEIGHT if place < first else 1)
            weights += weight
            if word in number_of and place >= negated_until and (place == 0 or token[0][0].islower()):
                total += weight * features[number_of[word]]
        if word in negations:
            negated_until = place + 1 + NEGATION_REACH
    return total / np.sqrt(weights)


def main(training: Path, cache: Path | None = None) -> None:
    words = [word for section in sections("rarity.txt").values() for word in section]
    vectors = np.load(cache)["vectors"].astype(np.float32) if cache and cache.exists() else embed(words)
    if cache and not cache.exists():
        np.savez(cache, vectors=vectors)
    features, grammar = describe(words, vectors), sections("grammar.txt")
    empty, negations = set(grammar["empty"]) - set(grammar["negates"]), set(grammar["negates"])
    number_of = {word: number for number, word in enumerate(words) if word not in empty}

    with gzip.open(training, "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    model = LogisticRegression(class_weight="balanced", max_iter=500).fit(
        [surroundings(row, number_of, features, negations) for row in rows], [row["tone"] for row in rows])
    leanings = features @ (model.coef_[[2, 0]] - model.coef_[1]).T
    print("GOOD_BIAS and BAD_BIAS for tone.c:", model.intercept_[[2, 0]] - model.intercept_[1])

    for line in (WORDS / "glosses.txt").read_text(encoding="utf-8").splitlines():
        word, *glosses = line.split()
        if word in number_of and (known := [number_of[gloss] for gloss in glosses if gloss in number_of]):
            leanings[number_of[word]] = (leanings[number_of[word]] + leanings[known].mean(0)) / 2

    by_leaning: dict[tuple[int, int], list[str]] = defaultdict(list)
    for word, number in number_of.items():
        good, bad = np.rint(leanings[number] / STEP).astype(int)
        by_leaning[good, bad].append(word)
    (WORDS / "leanings.txt").write_text(CREDIT + "".join(
        f"[leaning {good} {bad}]\n{textwrap.fill(' '.join(section), 100)}\n"
        for (good, bad), section in sorted(by_leaning.items())), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
