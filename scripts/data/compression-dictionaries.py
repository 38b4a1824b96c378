"""Write zstd's dictionaries in src/db/dictionaries/ from ingest/data/words/rarity.txt. Needs libzstd.

A dictionary holds a language's commonest words, and the statistics of text drawn at random from
them. No news goes into it. Stores need the very bytes that they were written with, so a dictionary
that exists is left alone: to improve on one, add another with a new id.
"""

import ctypes
import random
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHORTEST_MATCH = 4


@dataclass
class Language:
    name: str
    dictionary_id: int
    size: int  # for Chinese, whole characters: zstd indexes every third byte first
    space: str
    signs: dict[str, float]  # with their frequencies


LANGUAGES = (
    Language("english", 32768, 32_000, " ",
             {", ": .05, ". ": .04, "\n": .01, "The ": .01, '"': .01, "1": .01, "0": .01}),
    Language("chinese", 32769, 99_999, "",
             {"，": .06, "。": .03, "、": .01, "\n": .01, "1": .01, "0": .01, "2": .01}),
)


def frequencies(language: Language) -> dict[str, float]:
    """The commonest word comes first."""
    found: dict[str, float] = {}
    for section in (ROOT / "ingest/data/words/rarity.txt").read_text(encoding="utf-8").split("[rarity ")[1:]:
        rarity, words = section.split("]")
        found |= dict.fromkeys(words.split(), 10 ** (-int(rarity) / 10))
    return {word: frequency for word, frequency in found.items() if word.isascii() == (language.name == "english")}


def make(language: Language) -> bytes:
    words = frequencies(language)
    # What lies at the end is the cheapest to refer to.
    content = language.space.join(word for word in reversed(words) if len(word.encode()) >= SHORTEST_MATCH).encode()
    content = content[-language.size:]
    pieces = {word + language.space: frequency for word, frequency in words.items()} | language.signs
    chance = random.Random(1)
    samples = ["".join(chance.choices(list(pieces), list(pieces.values()), k=400)).encode() for _ in range(1000)]

    zstd, size = ctypes.CDLL("libzstd.so.1"), ctypes.c_size_t
    zstd.ZDICT_finalizeDictionary.restype = size

    class Parameters(ctypes.Structure):
        _fields_ = [("level", ctypes.c_int), ("verbosity", ctypes.c_uint), ("dictionary_id", ctypes.c_uint)]

    out = ctypes.create_string_buffer(2 * len(content))
    length = zstd.ZDICT_finalizeDictionary(out, size(len(out)), content, size(len(content)), b"".join(samples),
                                           (size * len(samples))(*map(len, samples)), len(samples),
                                           Parameters(3, 0, language.dictionary_id))
    if zstd.ZDICT_isError(size(length)):
        raise SystemExit(f"zstd cannot make the dictionary for {language.name}")
    return out.raw[:length]


if __name__ == "__main__":
    for each in LANGUAGES:
        if not (path := ROOT / f"src/db/dictionaries/{each.name}.zdict").exists():
            path.write_bytes(make(each))
