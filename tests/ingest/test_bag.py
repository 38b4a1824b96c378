"""Bags: valid by RFC 8493, and taken in by another store as they were."""

import hashlib
import subprocess

import pytest

from driver import Newsfs
from stories import FLOOD, bank, chess, flood
from tables import by_ref, row


def essence(newsfs):
    """The items without what belongs to one store, with each event as the refs in it."""
    items = newsfs.search()
    return {item["ref"]: {**{key: value for key, value in item.items()
                             if key not in ("id", "path", "connector", "feature", "arrived")},
                          "with": sorted(each["ref"] for each in items if each["connector"] == item["connector"])}
            for item in items}


@pytest.fixture
def other(tmp_path):
    return Newsfs(tmp_path / "other")


@pytest.fixture
def bag(newsfs, tmp_path):
    items = newsfs.add_rows(flood(source="Daily"), flood(id="reprint", source="Post"), chess(), bank(),
                            chess(id="twin", source="Echo"), row(1), row(2))
    newsfs.add_rows(flood(source="Daily", body=FLOOD.replace("12 people", "13 people")))
    newsfs.run("unmerge", items["chess"]["id"])
    newsfs.run("edit", items["bank"]["id"], "title=降准", "stars=5", "places=China/Beijing")
    newsfs.run("event", "merge", items["bank"]["connector"], items["1"]["connector"])
    newsfs.run("event", "rename", items["bank"]["connector"], "Money")
    newsfs.run("rm", items["2"]["id"])
    newsfs.run("export", "--bag", tmp_path / "bag")
    return tmp_path / "bag"


def test_a_bag_is_valid_and_holds_nothing_hidden(bag):
    assert (bag / "bagit.txt").read_text() == "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"
    subprocess.run(["sha256sum", "--check", "--quiet", "manifest-sha256.txt", "tagmanifest-sha256.txt"], cwd=bag,
                   check=True)
    files = [path for path in (bag / "data").rglob("*") if path.is_file()]
    assert len((bag / "manifest-sha256.txt").read_text().splitlines()) == len(files) == 8
    assert f"Payload-Oxum: {sum(path.stat().st_size for path in files)}.8\n" in (bag / "bag-info.txt").read_text()
    assert not any(row(2)["title"] in path.read_text() for path in files)


def test_another_store_takes_it_in_as_it_was(newsfs, other, bag):
    assert "5 inserted" in other.run("import", bag, "--dry-run").stdout and other.search() == []
    other.run("import", bag)
    assert essence(other) == essence(newsfs)
    assert list(by_ref(other, "13 people")) == ["flood"] and list(by_ref(other, "title:降准")) == ["bank"]

    other.run("rm", by_ref(other)["1"]["id"])
    assert "5 unchanged" in other.run("import", bag).stdout and "1" not in by_ref(other)
    assert "5 unchanged" in newsfs.run("import", bag).stdout


def test_a_store_that_has_the_story_gains_copies_and_keeps_its_corrections(other, bag):
    items = other.add_rows(flood(id="own", source="Mail"), bank())
    other.run("edit", items["bank"]["id"], "stars=2")
    assert "3 inserted, 2 updated" in other.run("import", bag).stdout
    items = by_ref(other)
    assert len(items["own"]["copies"]) == 3 and (items["bank"]["stars"], items["bank"]["title"]) == (2, "降准")


def test_a_query_chooses_the_items_and_pictures_keep_their_renditions(newsfs, other, bag, tmp_path):
    subprocess.run(["vips", "gaussnoise", tmp_path / "noise.png", "900", "700"], check=True)
    newsfs.run("add", tmp_path / "noise.png")
    newsfs.run("export", "--bag", tmp_path / "pictures", "type:image")
    other.run("import", tmp_path / "pictures")
    [item] = other.search()
    with other.mounted(tmp_path / "mount") as point:
        assert (point / "item" / item["id"] / "original.png").read_bytes() == (tmp_path / "noise.png").read_bytes()
        assert (point / "item" / item["id"] / "thumbnail.jpg").read_bytes().startswith(b"\xff\xd8")
    assert "not empty" in newsfs.run("export", "--bag", bag, status=1).stderr


def test_manifests_as_other_tools_write_them(other, bag):
    (bag / "tagmanifest-sha256.txt").unlink()
    manifest = bag / "manifest-sha256.txt"
    lines = [line.replace("  data", "\t./data") for line in manifest.read_text().splitlines()]
    for name, written in ("a%20b", "a%20b"), ("50%\n", "50%25%0A"):
        (bag / "data" / name).touch()
        lines.append(f"{hashlib.sha256().hexdigest().upper()} data/{written}")
    manifest.write_text("\r".join(lines))
    assert "5 inserted" in other.run("import", bag).stdout


def test_a_bag_goes_only_to_a_folder(newsfs, tmp_path):
    newsfs.run("export", "--bag", "s3://bucket/bag", status=2, cwd=tmp_path)
    assert not (tmp_path / "s3:").exists()


def name_a_file_outside(bag, original):
    listing = bag / "data" / "items.jsonl"
    before = hashlib.sha256(listing.read_bytes()).hexdigest()
    listing.write_text(listing.read_text().replace(str(original.relative_to(bag)), "data/../../outside.txt"))
    (bag.parent / "outside.txt").write_text("private")
    manifest = bag / "manifest-sha256.txt"
    manifest.write_text(manifest.read_text().replace(before, hashlib.sha256(listing.read_bytes()).hexdigest()))
    (bag / "tagmanifest-sha256.txt").unlink()


@pytest.mark.parametrize("damage, cause", [
    (lambda bag, original: original.write_text("changed"), "checksum"),
    (lambda bag, original: original.unlink(), "missing"),
    (lambda bag, original: (bag / "data" / "extra").touch(), "manifest"),
    (name_a_file_outside, "not in the bag"),
])
def test_a_damaged_bag_changes_nothing(other, bag, damage, cause):
    damage(bag, max(bag.rglob("*original*")))
    assert cause in other.run("import", bag, status=1).stderr
    assert other.search() == []
