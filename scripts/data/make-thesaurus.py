"""Write ingest/data/words/thesaurus.bin: make-thesaurus.py WORK_DIRECTORY.

src/base/thesaurus.c describes the format. See word_vectors.py for what this needs, and
ingest/data/words/CREDITS.md for the sources and their licences.
"""

import struct
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import numpy as np
import word_vectors
from word_vectors import Array, Lexicon

TARGET = word_vectors.DATA / "words/thesaurus.bin"
SLOTS = 1 << 18
TRANSLATIONS, SYNONYMS = 8, 2
LEAST_TRANSLATION, LEAST_SYNONYM = 0.45, 0.6
DICTIONARY_WEIGHT, COSINE_WEIGHT, SYNONYM_WEIGHT = 0.5, 0.7, 0.5
RARITY_PENALTY = 0.08  # of two translations, the commoner is likelier to be the one in a text
RAREST_NEIGHBOUR = 6.0  # the model knows little of rarer words
RAREST_PHRASE, LEAST_PHRASE, PHRASES = 6.0, 0.8, 2
LEAST_SENSE, LEAST_SHARE, EMPTY_RARITY = 0.9, 0.5, 3

Links = list[tuple[int, float]]


def choose(lexicon: Lexicon, word: int, others: Array, listed: Array) -> Links:
    """The best of `others`, which the dictionary lists for `word` with the weights `listed`."""
    cosines = lexicon.vectors[others] @ lexicon.vectors[word]
    if not lexicon.vectors[word].any():
        cosines[:] = 0.7  # a name that only the dictionary has
    weights = DICTIONARY_WEIGHT * listed + COSINE_WEIGHT * cosines
    order = np.argsort(RARITY_PENALTY * np.maximum(lexicon.rarity[others] - lexicon.rarity[word], -1) - weights)
    is_foreign = (others < lexicon.n_english) != (word < lexicon.n_english)
    # The model also knows French and Spanish, and would take "banco" for a good English word.
    is_likely = (listed > 0) | (lexicon.rarity[others] < max(lexicon.rarity[word] + 0.5, 5))
    translations = order[(is_foreign & is_likely & (weights > LEAST_TRANSLATION))[order]][:TRANSLATIONS]
    synonyms = order[(~is_foreign & (cosines > LEAST_SYNONYM))[order]][:SYNONYMS]
    links = [(others[at], min(weights[at], 1)) for at in translations]
    return links + [(others[at], SYNONYM_WEIGHT * cosines[at]) for at in synonyms]


def all_links(lexicon: Lexicon) -> Iterator[Links]:
    is_wanted = ~lexicon.is_empty & np.array([len(forms[0]) > 1 for forms in lexicon.forms])
    known = np.flatnonzero(is_wanted & lexicon.is_read & (lexicon.rarity < RAREST_NEIGHBOUR))
    known_vectors, dictionary = lexicon.vectors[known], lexicon.dictionary
    listed = np.zeros(len(lexicon.forms))
    for start in range(0, len(lexicon.forms), 512):
        words = range(start, min(start + 512, len(lexicon.forms)))
        read = [word for word in words if lexicon.is_read[word]]
        are_near = dict(zip(read, lexicon.vectors[read] @ known_vectors.T > LEAST_SYNONYM))
        for word in words:
            entry = slice(*dictionary.indptr[word : word + 2])
            others = dictionary.indices[entry]
            if word in are_near:
                others = np.union1d(others, known[are_near[word]])
            others = others[is_wanted[others] & (others != word)]
            listed[dictionary.indices[entry]] = dictionary.data[entry]
            yield [] if lexicon.is_empty[word] else choose(lexicon, word, others, listed[others])
            listed[dictionary.indices[entry]] = 0


def add_phrases(lexicon: Lexicon, links: list[Links]) -> tuple[list[list[str]], list[float]]:
    """Links Chinese words with English phrases of two words. Gives the phrases' forms and rarities."""
    empty = {lexicon.forms[word][0] for word in np.flatnonzero(lexicon.is_empty)}
    written: dict[str, str] = {}
    meanings: dict[str, dict[int, float]] = defaultdict(dict)
    counts: dict[int, int] = defaultdict(int)
    for chinese, phrase, weight, _ in word_vectors.dictionary_glosses():
        word, parts = lexicon.number.get(chinese, 0), word_vectors.words_of(phrase, empty)
        if word < lexicon.n_english or len(chinese) < 2 or len(parts) != 2 or set(parts) - lexicon.number.keys():
            continue
        if weight >= LEAST_PHRASE and 0 < lexicon.rarity[word] < RAREST_PHRASE and counts[word] < PHRASES:
            key = " ".join(lexicon.forms[lexicon.number[part]][0] for part in parts)
            written.setdefault(key, " ".join(parts))
            meanings[key][word] = weight
            counts[word] += 1
    for words in meanings.values():
        for word, weight in words.items():
            links[word].insert(min(1, len(links[word])), (len(links), weight))
        links.append(sorted(words.items(), key=lambda link: float(lexicon.rarity[link[0]]))[:PHRASES])
    forms = [list(dict.fromkeys([written[key], key])) for key in meanings]
    return forms, [min(lexicon.rarity[word] for word in words) for words in meanings.values()]


def add_characters(forms: list[list[str]], rarities: list[float], links: list[Links]) -> None:
    """Links an English word with the commonest single character that mostly means it.

    The index finds a character inside any word, so the words that have it must mostly have that
    sense too. Those with 桥 are about bridges, but those with 马 are mostly not about horses.
    """
    uses = [10 ** -(round(rarity, 1) or EMPTY_RARITY) for rarity in rarities]
    holders: dict[str, list[int]] = defaultdict(list)
    for word, (form, *_) in enumerate(forms):
        for character in set(form) if not form.isascii() else ():
            holders[character].append(word)
    chosen: dict[int, tuple[int, float]] = {}
    for word in sorted(range(len(forms)), key=lambda word: -uses[word]):
        family = holders.get(forms[word][0], [])
        total = sum(uses[each] for each in family)
        for english, weight in links[word] if family else ():
            share = sum(uses[each] for each in family if english in dict(links[each])) / total
            if forms[english][0].isascii() and weight >= LEAST_SENSE and share >= LEAST_SHARE:
                chosen.setdefault(english, (word, weight * share))
    for english, link in chosen.items():
        links[english].append(link)


def slot_of(form: str) -> int:
    value = 2166136261
    for byte in form.encode():
        value = (value ^ byte) * 16777619 % 2**32
    return value % SLOTS


def write(all_forms: list[list[str]], rarities: list[float], links: list[Links]) -> None:
    texts = [b"".join(form.encode() + b"\0" for form in forms) + b"\0" for forms in all_forms]
    offsets = list(accumulate((2 + 4 * len(own) + len(text) for own, text in zip(links, texts)), initial=4 * SLOTS))
    slots, entries = [0] * SLOTS, []
    for word, forms in enumerate(all_forms):
        rarity = round(10 * rarities[word])
        packed = [offsets[other] << 8 | round(255 * weight) for other, weight in links[word]]
        entries.append(struct.pack(f"<BB{len(packed)}I", rarity, len(packed), *packed) + texts[word])
        for form in forms:
            slot = slot_of(form)
            while slots[slot] != 0:
                slot = (slot + 1) % SLOTS
            slots[slot] = offsets[word]
    TARGET.write_bytes(struct.pack(f"<{SLOTS}I", *slots) + b"".join(entries))


def main(work: Path) -> None:
    lexicon = word_vectors.load(work)
    links = list(all_links(lexicon))
    phrases, phrase_rarities = add_phrases(lexicon, links)
    forms = lexicon.forms + phrases
    rarities = [*np.where(lexicon.is_empty, 0, lexicon.rarity), *phrase_rarities]
    add_characters(forms, rarities, links)
    write(forms, rarities, links)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
