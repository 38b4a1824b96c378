"""Damage to a store's files."""

import sqlite3
from contextlib import closing

PAGE = 8192


def flip(path, offset, bit=0):
    with open(path, "r+b") as file:
        file.seek(offset)
        byte = file.read(1)[0]
        file.seek(offset)
        file.write(bytes([byte ^ 1 << bit]))


def select(newsfs, sql):
    with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as catalogue:
        return catalogue.execute(sql).fetchall()


def spoil_value(newsfs, sql):
    """Flips a bit on the disk in each value that `sql` selects."""
    catalogue = newsfs.store / "catalogue.db"
    for (value,) in select(newsfs, sql):
        value = value.encode() if isinstance(value, str) else value
        middle = catalogue.read_bytes().index(value[-64:]) + min(len(value), 64) // 2
        flip(catalogue, middle)


def wipe(newsfs, tree, kind="leaf", size=PAGE):
    """Zeros the end of the first page of that kind in a table or index."""
    (page,), = select(newsfs, f"SELECT min(pageno) FROM dbstat WHERE name = '{tree}' AND pagetype = '{kind}'")
    with open(newsfs.store / "catalogue.db", "r+b") as file:
        file.seek(page * PAGE - size)
        file.write(bytes(size))


def blob_file(newsfs, where):
    (name,), = select(newsfs, f"SELECT lower(hex(hash)) FROM blobs WHERE blob = ({where})")
    return newsfs.store / "blobs" / name[:2] / name
