"""Write the Chinese words that stand between names and seldom inside one: name_verbs_zh.py DATA_DIRECTORY."""

import sys
from pathlib import Path

from name_sources import table, write_sections
from name_words_zh import JIEBA

HEADING = """\
# Verbs, adverbs, prepositions, conjunctions and words of time.
# Made by scripts/data/make-names from jieba."""
TAGS = {"v", "d", "p", "c", "t"}
LEAST_COUNT = 40


def main(data: Path) -> None:
    common: set[str] = set()
    for (line,) in table(str(data / "words-zh.txt")):
        if line[0] == "[":
            is_common = line.split()[:-1] == ["[common"]
        elif is_common:
            common.update(word for word in line.split() if len(word) > 1)
    rows = (row[0].split() for row in table(JIEBA))
    words = [word for word, count, tag in rows if tag in TAGS and int(count) >= LEAST_COUNT and word in common]
    write_sections(data / "verbs-zh.txt", HEADING, {"linking": words})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
