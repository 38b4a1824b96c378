"""Headlines, hot pictures, favourites and habits, through a real mount and the command."""

import errno
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from browsing import name_of, names, sh
from driver import eventually
from stories import CHESS, FLOOD, bank, chess, filler, flood


def read_ids(newsfs):
    return {reading["id"] for reading in newsfs.json("habits", "--json")[0]["read"]}


@pytest.fixture
def pictures(newsfs, tmp_path):
    for name, source in [("harbour", "testsrc"), ("glacier", "mandelbrot"), ("orchard", "smptebars")]:
        subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", f"{source}=s=1200x900", "-frames:v", "1",
                        tmp_path / f"{name}.jpg"], check=True, timeout=60)
    newsfs.run("add", *tmp_path.glob("*.jpg"))
    return {item["ref"].removesuffix(".jpg"): item for item in newsfs.search()}


def test_headlines_are_the_top_story_of_each_recent_event(newsfs, mount):
    assert names(mount / "headlines") == []
    items = newsfs.add_rows(
        flood(event="Arden", stars=5), filler(1, event="Arden", stars=2), chess(stars=3), bank(),
        filler(2, date="2023-01-05", stars=5), filler(3, date="2999-01-01", stars=5), filler(4, date=None))
    assert [item["ref"] for item in newsfs.json("headlines", "--json")] == ["flood", "chess", "bank"]
    assert [item["ref"] for item in newsfs.json("headlines", "--json", "-levee")] == ["chess", "n1", "bank"]
    assert names(mount / "headlines") == sorted(name_of(items[ref]) for ref in ("flood", "chess", "bank"))
    assert names(mount / "headlines/search/levee") == [name_of(items["flood"])]
    assert names(mount / "headlines/search/降准") == [name_of(items["bank"])]
    assert names(mount / "by-date/2023/headlines") == [name_of(items["n2"])]
    newsfs.run("rm", items["flood"]["id"])
    assert names(mount / "headlines") == sorted(name_of(items[ref]) for ref in ("n1", "chess", "bank"))


def test_headlines_keep_the_leading_events_of_many(newsfs):
    newsfs.add_rows(flood(stars=5, date="2024-03-01"), *map(filler, range(30)))
    found = newsfs.json("headlines", "--json")
    assert len(found) == 20 and found[0]["ref"] == "flood"


def test_hot_pictures_follow_searches_and_opens(newsfs, pictures, mount):
    hot = mount / "hot-pictures"
    assert names(mount / "search/orchard") == [name_of(pictures["orchard"])]
    newsfs.search()
    assert names(hot) == []
    newsfs.search("harbour")
    assert names(hot) == [name_of(pictures["harbour"])]
    full = (mount / pictures["glacier"]["path"]).read_bytes()
    eventually(lambda: len(names(hot)) == 2)
    assert [item["ref"] for item in newsfs.json("pictures", "--json")] == ["glacier.jpg", "harbour.jpg"]

    name = name_of(pictures["glacier"])
    assert names(hot / "search/glacier") == [name]
    thumbnail = (mount / "item" / pictures["glacier"]["id"] / "thumbnail.jpg").read_bytes()
    assert (hot / name).read_bytes() == (hot / "search/glacier" / name).read_bytes() == thumbnail != full
    assert (hot / "full" / name).read_bytes() == full
    newsfs.run("rm", pictures["glacier"]["id"])
    assert names(hot) == [name_of(pictures["harbour"])]


@pytest.mark.parametrize("command", ["ln", "cp", "cp -p", "cp -a"])
def test_ln_and_cp_bookmark_and_rm_removes_only_that(newsfs, mount, command):
    item = newsfs.add_rows(flood(), chess())["flood"]
    done = sh(f"{command} {item['path']} favourites/", mount)
    assert (done.returncode, done.stderr) == (0, "")
    kept = mount / "favourites" / name_of(item)
    assert names(mount / "favourites") == [kept.name]
    assert kept.samefile(mount / item["path"]) and FLOOD in kept.read_text()
    assert [found["id"] for found in newsfs.json("favourite", "list", "--json")] == [item["id"]]
    assert "Levee" in (mount / "favourites/digest.txt").read_text()
    kept.unlink()
    assert names(mount / "favourites") == [] and not kept.exists()
    assert FLOOD in (mount / item["path"]).read_text()


def test_links_keep_their_names_and_targets_through_a_remount(newsfs, tmp_path):
    items = newsfs.add_rows(flood(), chess(), bank())
    with newsfs.mounted(tmp_path / "mount") as top:
        targets = {"levee": f"../{items['flood']['path']}", name_of(items["chess"]): str(top / items["chess"]["path"])}
        for name, target in targets.items():
            os.symlink(target, top / "favourites" / name)
        os.link(top / items["bank"]["path"], top / "favourites/降准.txt")
    with newsfs.mounted(tmp_path / "mount") as top:
        assert names(top / "favourites") == sorted([*targets, "降准.txt"])
        assert {name: os.readlink(top / "favourites" / name) for name in targets} == targets
        assert (top / "favourites/降准.txt").samefile(top / items["bank"]["path"])
        assert names(top / "favourites/search/chess") == [name_of(items["chess"])]

        newsfs.run("edit", items["flood"]["id"], "date=2020-01-01")
        assert FLOOD in (top / "favourites/levee").read_text()
        assert sh("rm favourites/*", top).returncode == 0
        assert names(top / "favourites") == [] and len(newsfs.search()) == 3


def test_favourites_swallow_no_other_file(newsfs, mount, tmp_path):
    item = newsfs.add_rows(flood())["flood"]
    for own in (tmp_path / "notes.txt", tmp_path / name_of(item)):
        own.write_text("My own notes on this.")
        assert sh(f"mv {own} favourites/", mount).returncode != 0
        assert own.read_text() == "My own notes on this."
    with pytest.raises(PermissionError):
        os.symlink(tmp_path / "notes.txt", mount / "favourites/notes")
    with pytest.raises(PermissionError):
        (mount / "favourites/.Trash-1000").mkdir()


def test_a_hidden_favourite_is_out_of_sight_until_it_is_back(newsfs, mount):
    items = newsfs.add_rows(flood(), chess())
    newsfs.run("favourite", "add", items["flood"]["path"], items["flood"]["id"])
    os.symlink(f"../{items['chess']['path']}", mount / "favourites" / name_of(items["chess"]))
    before = names(mount / "favourites")
    newsfs.run("rm", items["flood"]["id"], items["chess"]["id"])
    assert names(mount / "favourites") == [] and newsfs.run("favourite", "list").stdout == ""
    newsfs.run("favourite", "add", items["flood"]["id"], status=1)
    newsfs.run("restore", items["flood"]["id"], items["chess"]["id"])
    assert names(mount / "favourites") == before and len(before) == 2
    newsfs.run("favourite", "rm", items["chess"]["id"])
    assert "not a favourite" in newsfs.run("favourite", "rm", items["chess"]["id"], status=1).stderr


def test_saved_keywords_are_live_directories(newsfs, mount):
    (mount / "favourites/levee").mkdir()
    newsfs.run("favourite", "add", "--keyword", "lang:zh", "央行")
    assert newsfs.run("favourite", "keywords").stdout == "levee\nlang:zh 央行\n"
    assert names(mount / "favourites") == ["lang%3Azh 央行", "levee"]
    items = newsfs.add_rows(flood(), bank())
    assert names(mount / "favourites/levee") == [name_of(items["flood"])]
    assert names(mount / "favourites/lang:zh 央行") == [name_of(items["bank"])]
    (mount / "favourites/levee").rmdir()
    newsfs.run("favourite", "rm", "-k", "lang:zh 央行")
    assert names(mount / "favourites") == []
    with pytest.raises(OSError) as failure:
        (mount / "favourites/stars:many").mkdir()
    assert failure.value.errno == errno.EINVAL


def test_reading_fills_for_you_and_can_be_cleared_and_switched_off(newsfs, mount):
    items = newsfs.add_rows(*(filler(n, category="sports" if n < 5 else "finance", source="Post") for n in range(10)))
    assert names(mount / "for-you") == []
    sh(f"cat {items['n0']['path']} {items['n1']['path']}", mount)
    eventually(lambda: read_ids(newsfs) == {items["n0"]["id"], items["n1"]["id"]})
    strongest = newsfs.json("habits", "--json")[0]["preferences"][0]
    assert strongest == {"kind": "category", "name": "sports", "readings": 2, "weight": 1}
    assert "sports" in newsfs.run("habits").stdout
    assert names(mount / "for-you") == sorted(name_of(items[f"n{n}"]) for n in (2, 3, 4))
    assert len(newsfs.json("suggest", "--json")) == 3

    newsfs.run("rm", items["n0"]["id"])
    assert read_ids(newsfs) == {items["n1"]["id"]}
    newsfs.run("habits", "off")
    assert names(mount / "for-you") == []
    newsfs.run("habits", "on")
    newsfs.run("habits", "clear")
    assert names(mount / "for-you") == [] and newsfs.json("habits", "--json")[0]["preferences"] == []


def test_an_items_text_or_original_is_read_in_its_folder_too(newsfs, mount):
    items = newsfs.add_rows(*map(filler, range(3)))
    ids = [items[f"n{n}"]["id"] for n in range(3)]
    assert sh(f"cat {ids[0]}/meta.json {ids[0]}/headline.txt {ids[1]}/body.txt {ids[2]}/original.*",
              mount / "item").returncode == 0
    assert eventually(lambda: read_ids(newsfs)) == set(ids[1:])


def test_nothing_is_remembered_while_habits_are_off(newsfs, tmp_path):
    item = newsfs.add_rows(chess())["chess"]
    for switch, remembered in [("off", set()), ("on", {item["id"]})]:
        newsfs.run("habits", switch)
        with newsfs.mounted(tmp_path / "mount") as top:
            assert CHESS in (top / item["path"]).read_text()
        assert read_ids(newsfs) == remembered


@pytest.mark.parametrize("before, after", [("on", "clear"), ("off", "on")])
def test_what_was_opened_a_moment_ago_obeys_the_switch(newsfs, tmp_path, before, after):
    items = newsfs.add_rows(chess(), flood())
    newsfs.run("habits", before)
    with newsfs.mounted(tmp_path / "mount") as top:
        (top / items["chess"]["path"]).read_text()
        newsfs.run("habits", after)
        (top / items["flood"]["path"]).read_text()
    assert read_ids(newsfs) == {items["flood"]["id"]}


def test_a_search_for_pictures_waits_for_no_writer(newsfs, pictures):
    with closing(sqlite3.connect(newsfs.store / "catalogue.db", isolation_level=None)) as catalogue:
        catalogue.execute("BEGIN IMMEDIATE")
        assert pictures["harbour"]["id"] in newsfs.run("search", "harbour", timeout=30).stdout


def test_a_scan_is_not_reading(newsfs, mount, tmp_path):
    items = newsfs.add_rows(chess(), *map(filler, range(15)))
    thumbnailer = tmp_path / "gdk-pixbuf-thumbnailer"
    thumbnailer.symlink_to("/bin/cat")
    one = items["n1"]["path"]
    for scan in ["grep -r queen by-date", f"grep -c a {one}", f"rsync -a {one} {tmp_path}", f"{thumbnailer} {one}",
                 f"tar cf {tmp_path}/all.tar by-stars", "cat latest/*", "find by-date -type f -exec cat {} ';'"]:
        assert sh(scan, mount).returncode == 0, scan
    sh(f"cat {items['chess']['path']}", mount)
    assert eventually(lambda: read_ids(newsfs)) == {items["chess"]["id"]}


def test_readers_are_apart(newsfs):
    item = newsfs.add_rows(flood())["flood"]
    newsfs.run("favourite", "add", item["id"])
    newsfs.run("subscribe", "add", "mine", "levee")
    newsfs.run("habits", "off")
    newsfs.run("config", "set", "reader", "ann")
    assert newsfs.run("favourite", "list").stdout == newsfs.run("subscribe", "list").stdout == ""
    assert newsfs.json("habits", "--json")[0]["on"]
    newsfs.run("subscribe", "rm", "mine", status=1)


def test_a_purged_item_leaves_nothing_behind(newsfs, tmp_path, request):
    newsfs.run("subscribe", "add", "all", "", "--command", "true")
    picture = request.getfixturevalue("pictures")["harbour"]
    newsfs.run("subscribe", "deliver")
    with newsfs.mounted(tmp_path / "mount") as top:
        os.symlink(f"../{picture['path']}", top / "favourites" / name_of(picture))
        (top / picture["path"]).read_bytes()

    def counts():
        with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as catalogue:
            return [catalogue.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
                    for table in ("favourites", "readings", "picture_interest", "marks", "announcements")]
    assert counts() == [1, 1, 1, 1, 3]
    newsfs.run("rm", picture["id"])
    newsfs.run("trash", "empty")
    assert counts() == [0, 0, 0, 0, 2]
