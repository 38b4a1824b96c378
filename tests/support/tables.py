"""Writes tables for tests, and loads them."""

import csv
import io
import random

COLUMNS = ("id", "title", "body", "date")


def row(number, **fields):
    """A story that is like no other."""
    chance = random.Random(number)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(60)]
    return {"id": str(number), "title": f"Story {words[0]}", "body": " ".join(words) + ".", "date": "2024-03-02",
            **fields}


def rows(count, **fields):
    return [row(number, **fields) for number in range(1, count + 1)]


def as_csv(table, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for each in table for key in each)) or COLUMNS, **dialect)
    writer.writeheader()
    writer.writerows(table)
    return text.getvalue()


def save(path, content, encoding="utf-8"):
    path.write_bytes((content if isinstance(content, str) else as_csv(content)).encode(encoding))
    return path


def load(newsfs, content, *options, status=0):
    """Imports rows or a file's text, and returns the counts that are not zero."""
    path = save(newsfs.store.parent / "export.csv", content)
    report = newsfs.json("import", "--json", path, *options, status=status)[0]
    return {key: count for key, count in report.items() if count and key not in ("load", "read")}


def by_ref(newsfs, *query):
    return {item["ref"]: item for item in newsfs.search(*query)}
