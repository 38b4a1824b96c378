"""Write ingest/data/words/categories.txt: make-categories.py WORK_DIRECTORY.

The seed lists give some thousands of words a category. Kernel ridge regression over the word
vectors spreads that to the rest of the vocabulary, and from each language to the other.
See word_vectors.py for what this needs, and ingest/data/words/CREDITS.md for the sources.
"""

import sys
import textwrap
from collections import defaultdict
from pathlib import Path

import numpy as np
import word_vectors
from word_vectors import Array, Lexicon

HEADING = """\
# How strongly a word suggests a category, from 1 to 15; the weight is the square of that.
# Made by scripts/data/make-categories.py. CC BY-SA 4.0; see CREDITS.md."""

# A story about a game, a car or a house mostly runs in a broader section, so narrow categories
# need more evidence. So, a little, do those whose words come into every subject.
PRIORS = (
    dict.fromkeys(["technology", "sports", "entertainment", "health", "education", "lifestyle"], 1.0)
    | dict.fromkeys(["politics", "finance", "society", "military"], 0.9)
    | dict.fromkeys(["science", "environment", "cars", "property", "games"], 0.7)
)
SEED_WEIGHTS = {"1": 0.4, "2": 1.0, "3": 2.2}
LEARNT_SHARE = 0.7
NOISE = 0.05
NEUTRAL_WORDS, NEUTRAL_RARITY = 1000, 4.6  # common words in no list stand for "no category"
SEED_RIDGE, NEUTRAL_RIDGE = 0.5, 1.5
CUES, FULL_STRENGTH, LEAST_STRENGTH, MOST_STRENGTH = 2, 8, 3, 15


def read_seeds() -> dict[str, Array]:
    seeds: dict[str, Array] = defaultdict(lambda: np.zeros(len(PRIORS)))
    for path in sorted(Path(__file__).resolve().parent.glob("category-seeds-*.txt")):
        for heading, words in word_vectors.sections(path).items():
            category, strength = heading.split()
            for word in words:
                seeds[word.lower()][list(PRIORS).index(category)] = SEED_WEIGHTS[strength]
    return dict(seeds)


def learn(lexicon: Lexicon, seeds: dict[str, Array]) -> Array:
    """A weight for each word of the lexicon and each category."""
    targets = np.zeros((len(lexicon.forms), len(PRIORS)), np.float32)
    for word in seeds.keys() & lexicon.number.keys():
        targets[lexicon.number[word]] = np.maximum(targets[lexicon.number[word]], seeds[word])
    is_seed = targets.any(axis=1)
    common = np.flatnonzero(lexicon.is_read & ~is_seed & (lexicon.rarity < NEUTRAL_RARITY))
    examples = np.r_[np.flatnonzero(is_seed), np.random.RandomState(0).choice(common, NEUTRAL_WORDS, replace=False)]

    def kernel(words: Array) -> Array:
        return np.maximum(lexicon.vectors[words] @ lexicon.vectors[examples].T, 0) ** 2

    ridge = np.diag(np.where(is_seed[examples], SEED_RIDGE, NEUTRAL_RIDGE))
    coefficients = np.linalg.solve(kernel(examples) + ridge, targets[examples]).astype(np.float32)
    learnt = np.zeros_like(targets)
    for words in np.array_split(np.flatnonzero(lexicon.is_read & ~lexicon.is_empty), 20):
        learnt[words] = LEARNT_SHARE * np.maximum(kernel(words) @ coefficients - NOISE, 0)
    return learnt


def weights_of(word: str, lexicon: Lexicon, seeds: dict[str, Array], learnt: Array) -> Array:
    own = learnt[lexicon.number[word]] if word in lexicon.number else np.zeros(len(PRIORS))
    if word in seeds:
        return seeds[word] + own if own.any() else seeds[word] * (1 + LEARNT_SHARE / 2)
    if word.isascii():
        return own
    # Chinese is read by longest match, so 足球队 must say what 足球 says.
    parts = (word[start:end] for start in range(len(word)) for end in range(start + 2, len(word) + 1))
    return np.max([own, *(seeds[part] for part in parts if part in seeds)], axis=0)


def main(work: Path) -> None:
    lexicon, seeds = word_vectors.load(work), read_seeds()
    learnt = learn(lexicon, seeds)
    vocabulary = {word for words in word_vectors.sections("words/rarity.txt").values() for word in words}
    sections: dict[tuple[str, int], list[str]] = defaultdict(list)
    for word in sorted({word for word in vocabulary if len(word) > 1} | seeds.keys()):
        weights = weights_of(word, lexicon, seeds, learnt) * list(PRIORS.values())
        for category in np.argsort(-weights)[:CUES]:
            strength = min(round(FULL_STRENGTH * weights[category] ** 0.5), MOST_STRENGTH)
            if strength >= LEAST_STRENGTH:
                sections[list(PRIORS)[category], strength].append(word)
    lines = [HEADING]
    for (name, strength), words in sorted(sections.items()):
        lines += [f"[{name} {strength}]", *textwrap.wrap(" ".join(words), 100, break_on_hyphens=False)]
    (word_vectors.DATA / "words/categories.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
