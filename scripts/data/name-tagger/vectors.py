"""Gather pretrained vectors for a tagger's vocabulary: vectors.py WORK_DIRECTORY en|zh.

They tell the network what a word is like even if no training text has it.
"""

import json
import math
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from grammar import HAN, HERE, lines_of, word_list
from spacy.vocab import Vocab
from teachers import Lac
from tokens import Array, by_text, tokens_of

N_CAPITALISED, N_LOWER = 150_000, 25_000
MARKS = "\n!\"#$%&'()*+,-./:;<=>?@[]_|~"
CHINESE_MARKS = " 。、“”‘’《》·—…【】「」∶℃"


def spacy_vectors(directory: Path, width: int) -> tuple[dict[str, int], Array]:
    """Each word's row, the most frequent first; and the rows, cut to their main components."""
    vocab = Vocab().from_disk(directory / "vocab")
    table = vocab.vectors.data
    table /= np.linalg.norm(table, axis=1, keepdims=True) + 1e-6
    table -= table.mean(0)
    sample = table[:: len(table) // 20000]
    variances, axes = np.linalg.eigh(sample.T @ sample / len(sample))
    table = table @ (axes * variances**-0.25)[:, ::-1][:, :width].copy()
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items() if key in vocab.strings}
    return rows, np.vstack([table / table.std(), np.zeros(width, "f4")])


def keys_of(work: Path, language: str, words: list[str], column: int) -> list[int]:
    """A word's key; 0 if the program would not read it as one word."""
    lead = "Z " if language == "en" else ""  # a capital has what follows it described
    keys = []
    for word, tokens in zip(words, by_text(tokens_of(work, language, [lead + word for word in words]))):
        tokens = tokens[len(lead) // 2 : -1]
        whole = len(tokens) == 1 + (word == "'s") if column == 0 else tokens["phrase"][0] == len(word.encode())
        keys.append(int(tokens["keys"][0, column]) if whole else 0)
    return keys


def english(work: Path) -> dict[int, Array]:
    rows, table = spacy_vectors(work / "en_core_web_lg", 200)
    ranked = sorted((word for word in rows if word.replace("'", "").replace(".", "").isalpha()), key=rows.__getitem__)
    lower = [word for word in ranked if word.islower()][:N_LOWER] + [*MARKS, "1", "12", "123", "1234", "12345", "'s"]
    capitalised = [word for word in ranked if not word.islower()]
    (work / "ranks-en.json").write_text(json.dumps({word: rows[word] for word in capitalised}), encoding="utf-8")
    spellings: dict[int, list[str]] = defaultdict(list)
    for word, key in zip(capitalised, keys_of(work, "en", capitalised, 0)):
        spellings[key].append(word)

    def described(word: str, is_lower: bool) -> Array:
        forms = [rows.get(form, -1) for form in (word, word.lower(), word.upper(), word.capitalize())]
        commonness = [13.5 - math.log(row + 20) if row >= 0 else 0 for row in forms[1:]]
        own = (table[forms[0]], table[forms[1], :32], table[forms[2], :20])
        return np.concatenate([*own, commonness, [3 * is_lower]])

    vectors = {key: described(words[0], False) for key, words in list(spellings.items())[:N_CAPITALISED]}
    for word, key in zip(lower, keys_of(work, "en", lower, 0)):
        vectors.setdefault(key, described(word, True))
    return vectors


def chinese(work: Path) -> dict[int, Array]:
    rows, table = spacy_vectors(work / "zh_core_web_md", 116)
    lac = Lac(work / "LAC-2.1.2")
    taught = np.vstack([(lac.vectors / lac.vectors[:20000].std()).clamp(-5, 5).numpy(), np.zeros(lac.WIDTH)])
    costs = {row[0]: row[1:] for row in (line.split("\t") for line in lines_of(HERE / "characters-zh.tsv"))}
    listed = [
        word for word in {**word_list("cues-zh.txt"), **word_list("words-zh.txt")} if word in rows or word in lac.ids
    ]
    single = [word for word in listed if len(word) == 1] + [*costs, *MARKS, *CHINESE_MARKS]
    single += [word for word in lac.ids if word.isascii() and word.isalpha() and word.islower()]

    def described(word: str) -> Array:
        likelihoods = [max(120 - int(cost or 120), 0) / 15 for cost in (costs.get(word, []) + [""] * 8)[:8]]
        flags = [word in rows, word in lac.ids, len(word) == 1, not HAN.match(word)]
        return np.concatenate(
            [table[rows.get(word, -1)], taught[lac.ids.get(word, -1)], likelihoods, 2.0 * np.array(flags)]
        )

    vectors: dict[int, Array] = {}
    for column, words in enumerate((single, [word for word in listed if len(word) > 1])):
        for word, key in zip(words, keys_of(work, "zh", words, column)):
            vectors.setdefault(key, described(word))
    return vectors


def main(work: Path, language: str) -> None:
    vectors = english(work) if language == "en" else chinese(work)
    keys = sorted(set(vectors) - {0})
    np.savez(
        work / f"vectors-{language}", keys=np.array(keys, "u8"), vectors=np.array([vectors[k] for k in keys], "f2")
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
