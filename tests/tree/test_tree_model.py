"""After any changes, a mount that the kernel has cached must show what a new mount shows."""

import os
import random
import threading

import pytest

WORDS = "harbour orchard ferry quake market bridge school forest winter museum tunnel copper".split()
FIELDS = {
    "stars": ["1", "3", "5"],
    "date": ["2023-12-31", "2024-03-02", "2024-03-03", "2024-04-01"],
    "title": WORDS,
    "body": [word * 3 for word in WORDS],
    "people": ["Li Wei", "Ann Lee; Li Wei", "Omar Haddad"],
    "places": ["China", "China/Chongqing", "France; Japan"],
    "source": ["Daily", "Post"],
    "category": ["sports", "sports/tennis", "finance"],
    "event": ["One", "Two", "Three"],
}
UNLISTED = ["search/harbour", "by-stars/5/by-person"]


def row(chance, number):
    fields = {key: chance.choice(FIELDS[key]) for key in ("date", "source", "category")}
    return {"id": number, "title": chance.choice(WORDS), "body": chance.randbytes(40).hex(" ", 4), **fields}


def dump(top):
    shown = {}
    for start in ["latest", *(view.name for view in top.glob("by-*")), *UNLISTED]:
        for path in (top / start).rglob("*"):
            status = path.lstat()
            shown[path.relative_to(top)] = None if path.is_dir() else (
                status.st_ino, status.st_nlink, status.st_size, status.st_mtime, path.read_bytes())
    return shown


def change(chance, newsfs, mount, number):
    items = newsfs.search()
    item = chance.choice(items)
    key = chance.choice(list(FIELDS))
    value = chance.choice(FIELDS[key])
    chance.choice([
        lambda: newsfs.add_rows(row(chance, number)),
        lambda: newsfs.run("edit", item["id"], f"{key}={value}"),
        lambda: os.setxattr(mount / item["path"], f"user.news.{key}", value.encode()),
        lambda: os.setxattr(mount / item["path"], f"user.news.{key}", value.encode()),
        lambda: newsfs.run("rm", item["id"]),
        lambda: newsfs.run("event", "rename", item["connector"], chance.choice(WORDS)),
    ])()


@pytest.mark.parametrize("seed, split", [(1, "off"), (2, "on")])
def test_a_cached_tree_equals_a_new_one(newsfs, mount, tmp_path, seed, split):
    chance = random.Random(seed)
    newsfs.run("config", "set", "tree.split", split)
    newsfs.add_rows(*(row(chance, number) for number in range(12)))
    is_done = threading.Event()

    def browse():
        while not is_done.wait(0.001):
            for _ in os.walk(mount):
                pass

    browser = threading.Thread(target=browse)
    browser.start()
    try:
        before = dump(mount)
        for step in range(int(os.environ.get("NEWSFS_MODEL_STEPS", 15))):
            change(chance, newsfs, mount, 100 + step)
            cached = dump(mount)
            with newsfs.mounted(tmp_path / "new", "-o", "ro") as new:
                assert cached == dump(new), step
                gone = [path for path in before.keys() - cached.keys() if path.parts[0].startswith("by-")
                        and "by-person" not in path.parts[1:]]
                assert [(mount / path).exists() for path in gone] == [(new / path).exists() for path in gone]
            before = cached
    finally:
        is_done.set()
        browser.join()
