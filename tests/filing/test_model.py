"""After each random operation, every view, search and the HTTP API must agree with a model kept here."""

import json
import os
import random
from itertools import count

import pytest

from drops import article, write
from portal import serving

WORDS = "harbour orchard ferry copper 洪水 大桥".split()
VALUES = {
    "date": ["2023-12-31", "2024-03-02", "2024-03-03", "2024-04-01"],
    "people": ["Li Wei", "Ann Lee", "Omar Haddad"],
    "places": ["China/Chongqing", "France", "Japan"],
    "category": ["sports", "finance", "science"],
    "stars": ["1", "3", "5"],
    "title": WORDS,
    "source": ["Daily", "Post"],
}
CORRECTABLE = [key for key in VALUES if key != "source"]
# A field's view, and its key in a query.
ROUTES = {"date": ("by-date", "date"), "people": ("by-person", "person"), "places": ("by-place", "place"),
          "category": ("by-category", "category"), "stars": ("by-stars", "stars"), "source": ("by-source", "source"),
          "title": ("search", "title")}


def fields_of(item):
    return {**{key: str(item[key]) for key in VALUES}, "people": "; ".join(item["people"]),
            "places": "; ".join("/".join(place) for place in item["places"])}


def ids_below(folder):
    return sorted(name.rsplit("_", 1)[1].split(".")[0] for _, _, names in os.walk(folder) for name in names)


class Archive:
    """Does each operation to the real store, by one of its fronts, and to the model."""

    def __init__(self, newsfs, mount, api, seed):
        self.newsfs, self.mount, self.api = newsfs, mount, api
        self.chance, self.serial = random.Random(seed), count()
        self.stated, self.corrected, self.event = {}, {}, {}  # by id
        self.trashed, self.purged = set(), set()

    def visible(self):
        return {item: {**fields, **self.corrected[item]} for item, fields in self.stated.items()
                if item not in self.trashed | self.purged}

    def pick(self):
        return self.chance.choice(list(self.visible()))

    def add(self, by_inbox=False):
        ref = f"r{next(self.serial)}"
        fields = {key: self.chance.choice(values) for key, values in VALUES.items()}
        row = {**fields, "id": ref, "body": article(ref), "event": f"Event {ref}"}
        if by_inbox:
            write(self.mount / "inbox" / f"{ref}.json", json.dumps(row))
            self.newsfs.run("wait")
        item = self.newsfs.add_rows(row)[ref]["id"]
        self.stated[item], self.corrected[item], self.event[item] = fields, {}, ref

    def drop(self):
        self.add(by_inbox=True)

    def correct(self):
        item, key = self.pick(), self.chance.choice(CORRECTABLE)
        value = self.chance.choice([*VALUES[key], ""])
        self.chance.choice([
            lambda: self.newsfs.run("edit", item, f"{key}={value}"),
            lambda: os.setxattr(self.mount / self.newsfs.show(item)["path"], f"user.news.{key}", value.encode()),
            lambda: self.api.call("PATCH", f"/api/items/{item}", {key: value}),
        ])()
        self.corrected[item][key] = value or self.stated[item][key]

    def remove(self):
        item = self.pick()
        self.chance.choice([lambda: self.newsfs.run("rm", item),
                            lambda: self.api.call("DELETE", f"/api/items/{item}")])()
        self.trashed.add(item)

    def restore(self):
        for item in sorted(self.trashed, key=list(self.stated).index)[:1]:
            self.newsfs.run("restore", item)
            self.trashed.remove(item)

    def empty(self):
        self.newsfs.run("trash", "empty")
        self.purged, self.trashed = self.purged | self.trashed, set()

    def merge(self):
        into, other = self.pick(), self.pick()
        if self.event[into] != self.event[other]:
            self.newsfs.run("event", "merge", into, other)
            self.event = {item: self.event[into] if event == self.event[other] else event
                          for item, event in self.event.items()}

    def split(self):
        item = self.pick()
        self.newsfs.run("event", "split", item)
        self.event[item] = f"split {next(self.serial)}"

    def reindex(self):
        assert "; 0 changed" in self.newsfs.run("reindex").stdout

    def step(self):
        while len(self.visible()) < 6:
            self.add()
        self.chance.choice([self.add, self.drop, *[self.correct] * 5, self.remove, self.remove, self.restore,
                            self.empty, self.merge, self.merge, self.split, self.reindex])()

    def verify_values(self, visible):
        for key, (view, query_key) in ROUTES.items():
            for value in VALUES[key]:
                expected = sorted(item for item, fields in visible.items() if fields[key] == value)
                query = f'{query_key}:"{value}"'
                assert ids_below(self.mount / view / value.replace("-", "/")) == expected, query
                assert ids_below(self.mount / "search" / query.replace("/", "%2F")) == expected, query
                page = self.api.get("/api/items", q=query, limit=1000).json
                assert sorted(item["id"] for item in page["items"]) == expected, query

    def verify_events(self, items):
        connectors = {self.event[item["id"]]: item["connector"] for item in items}
        assert len(set(connectors.values())) == len(connectors)
        for event, connector in connectors.items():
            expected = sorted(item["id"] for item in items if self.event[item["id"]] == event)
            folder, = (self.mount / "by-event").glob(f"*/*/*_{connector}")
            assert ids_below(folder) == ids_below(self.mount / "by-connector" / connector) == expected

    def verify(self):
        visible, items = self.visible(), self.newsfs.search()
        assert {item["id"]: fields_of(item) for item in items} == visible
        assert self.api.get("/api/items", limit=1000).json["items"] == items
        for item in items:
            assert json.loads((self.mount / "item" / item["id"] / "meta.json").read_text()) == item
            assert (self.mount / item["path"]).read_text().startswith(item["title"] + "\n")
        for view in ("by-date", "by-person", "by-place", "by-category", "by-event", "by-stars", "by-type/text/full"):
            assert ids_below(self.mount / view) == sorted(visible), view
        for item in self.trashed | self.purged:
            assert not (self.mount / "item" / item).exists()
            self.api.get(f"/api/items/{item}", status=404)
        assert sorted(os.listdir(self.mount / "by-person")) == sorted({fields["people"] for fields in visible.values()})
        self.verify_values(visible)
        self.verify_events(items)


@pytest.mark.parametrize("seed", range(4))
def test_every_route_agrees_with_the_model(newsfs, mount, seed, thorough):
    if seed > 0 and not thorough:
        pytest.skip("needs --thorough")
    with serving(newsfs) as portal:
        archive = Archive(newsfs, mount, portal.account("ann", "editor"), seed)
        for _ in range(75 if thorough else 20):
            archive.step()
            archive.verify()
    newsfs.run("check")
