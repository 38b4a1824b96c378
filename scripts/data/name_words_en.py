"""Compile the English word list: name_words_en.py DATA_DIRECTORY."""

import re
import sys
from collections import defaultdict
from pathlib import Path

from name_sources import load, plain, table, wordnet, write_sections

HEADING = """\
# Made by scripts/data/make-names from SCOWL, WordNet, compromise and Faker; see CREDITS.md.
# To change it, edit cues-en.txt, which is read after it."""
PERSON, LOCATION, NATURAL_OBJECT = 18, 15, 17  # WordNet's topics
BRITISH = {"or(s?)$": r"our\1", "iz(e|ing|ation)": r"is\1", "ter(s?)$": r"tre\1", "nse$": "nce"}


def ordinary_words() -> set[str]:
    words = {word for (word,) in table("/usr/share/dict/american-english") if re.fullmatch("[a-z]{2,}", word)}
    return words | {re.sub(old, new, word) for word in words if len(word) > 4 for old, new in BRITISH.items()}


def roles() -> set[str]:
    """Nouns whose first meaning is a kind of person."""
    nouns = wordnet("noun")
    rows = (row[0].split() for row in table("/usr/share/wordnet/index.noun") if row[0][0] != " ")
    firsts = ((row[0], nouns[row[-int(row[2])]]) for row in rows)
    return {word for word, first in firsts if first.topic == PERSON and word in first.words}


def add_wordnet(words: dict[str, set[str]], common: set[str]) -> None:
    for synset in wordnet("noun").values():
        names = [word for word in synset.words if re.fullmatch(r"[A-Z][a-z][A-Za-z '-]+", word)]
        instance = any(symbol == "@i" for symbol, _, _ in synset.pointers)
        for name in names:
            parts = name.split()
            if synset.topic == PERSON and instance:
                if len(parts) > 1 and parts[-1] in names:
                    words["surname"].add(parts[-1])
                    words["given"].update({parts[0]} if parts[0].lower() not in common else ())
            elif name.lower() in common or not parts[-1][0].isupper():
                continue
            elif synset.topic == PERSON:
                words["demonym"].update([name, name + "s"] if len(parts) == 1 else ())
            elif synset.topic in (LOCATION, NATURAL_OBJECT) and instance:
                words["place"].update([name] if name == names[0] or len(parts) > 1 else ())
            elif synset.topic in (4, 10, 11, 14, 28):  # acts, languages, events, groups, times
                words["proper"].add(name)
    adjectives = (word for synset in wordnet("adj").values() for word in synset.words)
    words["demonym"].update(
        word for word in adjectives if re.fullmatch("[A-Z][a-z]+(an|ese|ish|ic|i|ist)", word)
    )


def add_name_lists(words: dict[str, set[str]], common: set[str]) -> None:
    faker = load("faker.json")
    for trait, part in (("given", "given"), ("surname", "family")):
        for locale, names in faker[part].items():
            for name in names:
                latin = re.fullmatch("[a-z]{3,}", plain(name)) and " " not in name
                if latin and (plain(name) not in common or (locale, part) == ("en", "family")):
                    words[trait].add(name)
    traits = {"MaleName": "given", "FemaleName": "given", "FirstName": "given", "LastName": "surname"}
    traits |= {"Organization": "proper", "SportsTeam": "proper"}
    for word, tag in load("compromise.json").items():
        if isinstance(tag, str) and tag in traits and (traits[tag] != "proper" or word not in common):
            words[traits[tag]].add(word)


def main(data: Path) -> None:
    common = ordinary_words()
    words: dict[str, set[str]] = defaultdict(set, common=common, role=roles() & common)
    add_wordnet(words, common)
    add_name_lists(words, common)
    personal = {plain(name) for name in words["given"] | words["surname"]}
    for trait in ("proper", "demonym", "place"):
        words[trait] = {word for word in words[trait] if plain(word) not in personal}
    words["proper"] -= words["place"]
    write_sections(data / "words-en.txt", HEADING, {t: map(str.lower, found) for t, found in words.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
