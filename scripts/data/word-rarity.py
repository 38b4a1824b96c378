"""Write ingest/data/words/rarity.txt from the data of wordfreq 3.1.1: word-rarity.py DATA_DIR.

DATA_DIR is the `data` folder of the wordfreq package. Needs python3-msgpack.
"""

import gzip
import re
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

import msgpack

TARGET = Path(__file__).resolve().parents[2] / "ingest/data/words/rarity.txt"
WANTED = {"en": (re.compile(r"[a-z]{2,}"), 40_000), "zh": (re.compile(r"[\u4e00-\u9fff]{1,4}"), 45_000)}
CREDIT = """\
# How rare English and Chinese words are, in tenths of a power of ten: 60 is one word in a million.
# Written by scripts/data/word-rarity.py, which cuts and rounds the lists of wordfreq 3.1.1 by Robyn
# Speer (https://github.com/rspeer/wordfreq). Licence: CC BY-SA 4.0
# (https://creativecommons.org/licenses/by-sa/4.0/). wordfreq draws on Google Books Ngrams, the
# Leeds Internet Corpus, Wikipedia, ParaCrawl, OpenSubtitles, Twitter, and the freely available
# SUBTLEX word lists of Marc Brysbaert and colleagues.
"""


def main(data: Path) -> None:
    by_rarity: dict[int, list[str]] = defaultdict(list)
    for language, (shape, count) in WANTED.items():
        # After a header, list number n holds the words of frequency 10 ** (-n / 100).
        bins = msgpack.unpackb(gzip.decompress((data / f"large_{language}.msgpack.gz").read_bytes()))[1:]
        ranked = [(number, word) for number, words in enumerate(bins) for word in words if shape.fullmatch(word)]
        for number, word in ranked[:count]:
            by_rarity[round(number / 10)].append(word)
    sections = (
        f"[rarity {rarity}]\n{textwrap.fill(' '.join(words), 100)}\n" for rarity, words in sorted(by_rarity.items())
    )
    TARGET.write_text(CREDIT + "".join(sections), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
