"""Versions give one answer in every order and by every way in, and so do those that 0.2.0 filed."""

import random
import subprocess
from itertools import count, permutations

import pytest

from driver import PROGRAM, ROOT, Newsfs, eventually
from polling import enclosure, follow
from publisher import entry, publishing, rss
from wires import (Message, anpa, answers, cases, g2, iptc7901, newsml1, ninjs, nitf, package, row, save, shown, story,
                   teaser, text, words)

FORMATS = [g2, newsml1, nitf, ninjs, anpa, iptc7901]
KEPT = ROOT / "tests/filing/versions-0.2.0.tar.xz"


def every_case():
    """All cases in all orders, each about a story of its own: the messages, and what each story must show."""
    keys, messages, expected = count(1), [], {}
    for name, (sample, _) in cases(0).items():
        for order in permutations(range(len(sample))):
            key = next(keys)
            its_messages, items = cases(key)[name]
            messages += [its_messages[place] for place in order]
            expected[words(key, 1)] = (f"{name}, in the order {order}", sorted(items))
    return messages, expected


def assert_shows(newsfs, expected):
    found = answers(newsfs)
    assert [(name, found.get(word), items) for word, (name, items) in expected.items()
            if found.get(word, []) != items] == []


def test_each_case_gives_its_result_in_every_order(newsfs, tmp_path):
    messages, expected = every_case()
    newsfs.run("add", *save(tmp_path / "in", messages))
    assert_shows(newsfs, expected)


def test_each_case_that_release_0_2_0_filed_comes_right(newsfs, tmp_path):
    subprocess.run(["tar", "-xJf", KEPT, "--no-same-owner", "-C", tmp_path], check=True)
    messages, expected = every_case()
    assert_shows(newsfs, expected)
    newsfs.run("check")
    newsfs.run("add", *save(tmp_path / "in", messages))
    assert_shows(newsfs, expected)


def test_two_stories_that_release_0_2_0_trashed_as_one_stay_in_the_trash(newsfs, tmp_path):
    """It was given feed(story(1)) and feed(story(2, 2)), which have one guid, and then `rm` for the item."""
    subprocess.run(["tar", "-xJf", KEPT.with_name("trashed-0.2.0.tar.xz"), "--no-same-owner", "-C", tmp_path],
                   check=True)
    assert newsfs.search() == []
    newsfs.run("restore", "--all")
    assert sorted(item["title"] for item in newsfs.search()) == sorted([story(1).title, story(2).title])


def random_set(seed, wire, key):
    """An agency's versions, with reprints and teasers, and what must show. Only the last version decides that."""
    chance = random.Random(seed)
    holds = ["embargoed"] if wire is iptc7901 else ["embargoed", "withheld", "canceled"]
    # A NewsML-G2 item with no number is version 1.
    mixes_numbers = wire is not g2 and chance.random() < 0.4
    first = last = story(key, status=chance.choice(["usable", "usable", "embargoed"]))
    sent = [first]
    for version in range(2, chance.randint(2, 4) + 1):
        status = chance.choice(["usable"] * len(holds) + holds)
        last = story(key, version, toll=10 + version, status=status)
        if status in ("canceled", "withheld") and chance.random() < 0.6:
            last = Message(key, version, status=status)
        elif wire is not iptc7901 and chance.random() < 0.25:
            last = last.but(body=text(f"rewritten{key}-{version}"))
        sent.append(last)
    messages = [wire(m.but(numbered=not mixes_numbers or chance.random() < 0.5)) for m in sent]

    for paper in chance.sample(["crier", "post"], chance.randint(0, 2)):
        reprint = first.but(agency=paper, version=chance.randint(2, 9), status="usable")
        if wire is not iptc7901 and chance.random() < 0.3 and paper == "post":
            reprint = reprint.but(body=" ".join(reprint.body.split()[:95]))
        messages.append(chance.choice([row, wire])(reprint))
    if wire in (g2, newsml1, ninjs) and chance.random() < 0.6:
        messages.append(chance.choice([teaser(first), package(first, ninjs(first.but(status="usable")))]))
    source = "wire" if wire in (anpa, iptc7901) else None
    return messages, [shown(last, first, source)] * (last.status == "usable")


def random_sets(formats, seeds, orders):
    """Like every_case(), with each set in some of its orders."""
    keys, messages, expected = count(1), [], {}
    for wire in formats:
        for seed in (f"{wire.__name__} {number}" for number in range(seeds)):
            for turn in range(orders):
                key = next(keys)
                its_messages, items = random_set(seed, wire, key)
                order = random.Random(f"{seed} {turn}").sample(range(len(its_messages)), len(its_messages))
                messages += [its_messages[place] for place in order]
                expected[words(key, 1)] = (f"{seed}, in the order {order}", items)
    return messages, expected


@pytest.mark.parametrize("wire", FORMATS)
def test_random_sets_by_add_and_after_reindex(newsfs, tmp_path, wire, thorough):
    messages, expected = random_sets([wire], *((60, 24) if thorough else (12, 6)))
    newsfs.run("add", save(tmp_path / "in", messages)[0].parent)
    assert_shows(newsfs, expected)
    newsfs.run("reindex")
    assert_shows(newsfs, expected)
    newsfs.run("check")


def test_random_sets_by_the_inbox(newsfs, mount):
    messages, expected = random_sets(FORMATS, 6, 1)
    save(mount / "inbox", messages)
    eventually(lambda: not any((mount / "inbox").glob("message-*")), 120)
    assert_shows(newsfs, expected)


def test_random_sets_as_the_enclosures_of_a_feed(newsfs):
    messages, expected = random_sets(FORMATS, 3, 1)
    with publishing() as site:
        entries = [entry(number, words(f"entry{number}", 4), words(f"text{number}", 12),
                         enclosure(site.put(f"/{number}", message))) for number, message in enumerate(messages)]
        follow(newsfs, site.put("/feed", rss(*entries)))
    # An enclosure that is a plain row is credited to the feed, and is still a reprint.
    assert_shows(newsfs, expected)


def test_random_sets_by_import(newsfs, tmp_path):
    messages, expected = random_sets([ninjs], 24, 4)
    for half in messages[::2], messages[1::2]:
        newsfs.run("import", *save(tmp_path / "in", ["\n".join(half) + "\n"]))
    assert_shows(newsfs, expected)


def test_random_sets_keep_their_answers_in_a_bag(newsfs, tmp_path):
    messages, expected = random_sets(FORMATS, 6, 1)
    newsfs.run("add", *save(tmp_path / "in", messages))
    newsfs.run("export", "--bag", tmp_path / "bag")
    other = Newsfs(tmp_path / "other")
    other.run("import", tmp_path / "bag")
    assert_shows(other, expected)


if __name__ == "__main__":
    # Makes the kept store. Run it with NEWSFS_BUILD naming a build of 0.2.0, and tests/support on PYTHONPATH.
    import tempfile
    from pathlib import Path
    with tempfile.TemporaryDirectory() as folder:
        assert subprocess.check_output([PROGRAM, "--version"], text=True).split()[1] == "0.2.0"
        names = [path.name for path in save(Path(folder), every_case()[0])]
        subprocess.run([PROGRAM, "--store", "store", "add", *names], cwd=folder, check=True)
        subprocess.run(["tar", "-cJf", KEPT, "--owner=0", "--group=0", "--numeric-owner", "store"], cwd=folder,
                       check=True)
