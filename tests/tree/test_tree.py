"""The views, read through a real mount."""

import errno
import json
import os
import subprocess
import threading
from collections import Counter
from datetime import datetime, timezone

import pytest

from driver import Newsfs, eventually

ROWS = [
    {"id": "quake", "title": "Quake hits Chongqing", "time": "2024-03-02T08:15:00+08:00", "source": "Example Daily",
     "body": "A strong quake shook the city on Saturday. Officials said 12 people were hurt. Roads are closed.",
     "people": ["Li Wei"], "places": ["China/Chongqing"], "category": "society", "stars": 3, "event": "River quake"},
    {"id": "relief", "title": "救援队抵达灾区", "date": "2024-03-03", "source": "示例日报",
     "body": "救援队昨夜抵达，帐篷和饮用水已经发放。台湾有感，北京市发生地震iPhone预警。",
     "people": ["Li Wei"], "places": ["China"], "category": "society", "stars": 2, "event": "River quake"},
    {"id": "final", "title": "Final: what's next? 3.5 sets <live>", "date": "2023-07-16", "source": "search",
     "body": "The tennis champion won in five sets after saving two match points under the roof.",
     "places": ["France"], "category": "sports/tennis", "stars": 1},
    {"id": "note", "title": "A recipe for plum jam", "source": "AC/DC: News?",
     "body": "Boil the plums with sugar until the spoon stands upright, then fill the jars."},
]


def names(path):
    return sorted(os.listdir(path))


def name_of(item):
    return item["path"].rsplit("/", 1)[1]


def sh(command, cwd):
    return subprocess.run(command, shell=True, cwd=cwd, check=True, capture_output=True, text=True, timeout=60).stdout


def walk(top):
    """Every file in the views that file items, with what stat says of it."""
    paths = [*top.glob("by-*/**/*"), *top.glob("latest/*")]
    return {path.relative_to(top): path.lstat() for path in paths if not path.is_dir()}


def fails_with(number, action, *args):
    with pytest.raises(OSError) as failure:
        action(*args)
    assert failure.value.errno == number


@pytest.fixture
def items(newsfs):
    return newsfs.add_rows(*ROWS)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One mount for the tests that only read."""
    folder = tmp_path_factory.mktemp("tree")
    newsfs = Newsfs(folder / "store")
    filed = newsfs.add_rows(*ROWS)
    with newsfs.mounted(folder / "mount") as point:
        yield point, filed


def test_every_view_lists_the_item(shared):
    top, items = shared
    quake = items["quake"]
    name = f"2024-03-02_Quake-hits-Chongqing_{quake['id']}.txt"
    for view in ["latest", "by-date/2024/03/02", "by-place/China/Chongqing", "by-person/Li Wei", "by-stars/3",
                 f"by-event/2024/03/River quake_{quake['connector']}", f"by-connector/{quake['connector']}/text",
                 "by-source/Example Daily", "by-category/society", "by-type/text/full"]:
        assert name in names(top / view), view
        assert (top / view / name).read_text() == f"Quake hits Chongqing\n\n{ROWS[0]['body']}\n"
    assert (top / "by-type/text/abstract" / name).read_text() == f"Quake hits Chongqing\n\n{quake['abstract']}\n"
    assert names(top / "by-place/China") == sorted(["Chongqing", name_of(items["relief"])])
    assert names(top / "by-date/undated") == [name_of(items["note"])]
    assert names(top / "by-category/sports") == ["tennis"]
    assert (top / quake["path"]).stat().st_mtime == 1709338500
    assert names(top / "item") == names(top / "search") == []


def test_names_are_safe(shared):
    top, items = shared
    assert name_of(items["final"]) == f"2023-07-16_Final-whats-next-3.5-sets-live_{items['final']['id']}.txt"
    assert names(top / "by-source") == ["AC%2FDC%3A News%3F", "Example Daily", "search_", "示例日报"]
    assert names(top / "by-source/search_") == [name_of(items["final"])]
    assert names(top / "by-source/AC%2FDC%3A News%3F") == [name_of(items["note"])]
    fails_with(errno.ENAMETOOLONG, os.stat, top / "inbox" / ("x" * 256))
    fails_with(errno.ENOENT, os.stat, os.fsencode(top / "by-person") + b"/\xff")


def test_a_file_is_one_inode_with_a_true_link_count(shared):
    top, items = shared
    files = walk(top)
    paths = Counter(status.st_ino for status in files.values())
    for path, status in files.items():
        assert status.st_nlink == paths[status.st_ino], path
        assert status.st_size == len((top / path).read_bytes()), path
    assert paths[(top / items["quake"]["path"]).stat().st_ino] == 10


def test_tools_that_walk_the_tree_end_and_count_a_file_once(shared, tmp_path):
    top, _ = shared
    assert sh("find . | sort", top) == sh("find -L . | sort", top)
    once = sum({status.st_ino: status.st_size for status in walk(top).values()}.values())
    assert int(sh("du -cb by-* latest", top).split()[-2]) == once
    sh(f"tar cf {tmp_path}/all.tar .", top)
    assert len(sh("grep -rl 'strong quake' by-place by-person by-event", top).splitlines()) == 3
    sh(f"cp -a by-place {tmp_path}/places && diff -r by-place {tmp_path}/places", top)
    assert sh(f"rsync -ai by-date/ {tmp_path}/days", top) != ""
    # Reading is recorded a moment later, and that commit may renew a directory's time once.
    assert "" in (sh(f"rsync -ai by-date/ {tmp_path}/days", top) for _ in range(3))


def test_narrowing_and_spellings(shared):
    top, items = shared
    quake, relief = name_of(items["quake"]), name_of(items["relief"])
    assert names(top / "by-person/Li Wei/by-date") == ["2024"]
    assert names(top / "by-person/Li Wei/by-date/2024/03/03") == [relief]
    assert names(top / "by-place/China/search/quake") == [quake]
    assert names(top / "by-date/2024/by-stars/2") == [relief]
    assert names(top / "by-date/2024/by-stars/1") == []
    assert names(top / "by-date/2024/by-connector") == [items["quake"]["connector"]]
    assert names(top / "by-date/2023/by-event") == ["2023"]
    assert names(top / "by-event/2024/by-source") == ["Example Daily", "示例日报"]
    assert names(top / "by-category/society/latest") == sorted([quake, relief])
    assert not (top / "by-person/Li Wei/by-date/2023").exists()
    for spelling in ["中国/重庆", "china/CHONGQING", "Chongqing"]:
        assert names(top / "by-place" / spelling) == [quake]
    assert not (top / "by-stars/1" / quake).exists()


@pytest.mark.parametrize("query", ["北京", "地震", "震", "臺灣", "iPhone", "date:2024-03-03", "source:示例日报 -quake"])
def test_search(shared, query):
    top, items = shared
    assert names(top / "search" / query) == [name_of(items["relief"])]


def test_a_query_may_hold_a_slash(shared):
    top, items = shared
    assert names(top / "search/category:sports%2Ftennis") == [name_of(items["final"])]
    fails_with(errno.EINVAL, os.listdir, top / "search/stars:many")


@pytest.mark.parametrize("view", ["", "by-date/2024", "by-person/Li Wei", "search/quake", "by-place/China/by-stars/3"])
def test_digests_have_exact_sizes(shared, view):
    top, _ = shared
    for name in ["digest.txt", "digest.html", "playlist.m3u", "feed.xml"]:
        assert name not in names(top / view)
        assert (top / view / name).stat().st_size == len((top / view / name).read_bytes())
    assert "Quake hits Chongqing" in (top / view / "digest.txt").read_text()


def test_an_items_folder_and_attributes(shared):
    top, items = shared
    quake = items["quake"]
    folder = top / "item" / quake["id"]
    assert names(folder) == ["abstract.txt", "body.txt", "comments.txt", "copies", "event", "headline.txt", "meta.json",
                             "original.json"]
    assert json.loads((folder / "meta.json").read_text()).items() >= quake.items()
    assert json.loads((folder / "original.json").read_text()) == ROWS[0]
    assert name_of(items["relief"]) in names(folder / "event")
    shown = sh(f"getfattr -d {quake['path']}", top)
    assert 'user.news.title="Quake hits Chongqing"' in shown and 'user.news.places="China/Chongqing"' in shown
    assert os.getxattr(top / quake["path"], "user.news.feature").decode().split("\n") == [*quake["feature"].values()]
    fails_with(errno.ENODATA, os.getxattr, top / quake["path"], "user.news.url")
    fails_with(errno.EOPNOTSUPP, os.getxattr, top / quake["path"], "security.selinux")


def test_views_refuse_changes(shared, tmp_path):
    top, items = shared
    before = walk(top).keys()
    file = top / items["quake"]["path"]
    for action, *args in [(os.unlink, file), (open, file, "w"), (open, file, "a"), (os.truncate, file, 0),
                          (os.chmod, file, 0o777), (os.mkdir, top / "by-date/1999"), (os.rmdir, top / "by-stars/5"),
                          (open, top / "by-stars/5/new.txt", "w"), (os.rename, file, top / "inbox/a.txt"),
                          (os.rename, file, top / "by-category/sports" / file.name), (os.rmdir, top / "inbox"),
                          (os.link, file, top / "by-stars/5" / file.name), (os.symlink, file, top / "latest/link"),
                          (os.rename, top / "by-date", top / "dates"), (open, top / "README.txt", "w")]:
        fails_with(errno.EPERM, action, *args)
    subprocess.run(f"rm -rf by-*; mv latest/* {tmp_path}", shell=True, cwd=top, capture_output=True, timeout=60)
    assert walk(top).keys() == before


def test_moving_sets_stars_and_attributes_correct(newsfs, items, mount):
    quake = items["quake"]
    name = name_of(quake)
    walk(mount)
    sh(f"mv {quake['path']} by-stars/5/", mount)
    assert names(mount / "by-stars/5") == [name] and names(mount / "by-stars/3") == []
    assert (mount / quake["path"]).exists() and newsfs.show(quake["id"])["stars"] == 5

    os.setxattr(mount / quake["path"], "user.news.stars", b"4")
    assert not (mount / "by-stars/5" / name).exists() and names(mount / "by-stars/4") == [name]
    fails_with(errno.EINVAL, os.setxattr, mount / quake["path"], "user.news.stars", b"9")

    os.setxattr(mount / quake["path"], "user.news.title", "重庆地震".encode())
    assert names(mount / "by-date/2024/03/02") == [f"2024-03-02_重庆地震_{quake['id']}.txt"]
    assert (mount / quake["path"]).read_text().startswith("重庆地震\n")
    assert not (mount / quake["path"]).with_suffix(".srt").exists()
    os.removexattr(mount / quake["path"], "user.news.title")
    assert names(mount / "by-date/2024/03/02") == [name]


def test_a_revision_reaches_rsync_and_leaves_the_old_text_in_copies(newsfs, items, mount, tmp_path):
    quake = items["quake"]
    sh(f"rsync -a by-date/2024/03/02/ {tmp_path}/day", mount)
    newsfs.add_rows({**ROWS[0], "body": ROWS[0]["body"].replace("12", "13")})
    sh(f"rsync -a by-date/2024/03/02/ {tmp_path}/day", mount)
    assert "13 people" in (tmp_path / "day" / name_of(quake)).read_text()
    diff, original, text = sorted((mount / "item" / quake["id"] / "copies").iterdir())
    assert "12 people" in text.read_text() and json.loads(original.read_text()) == ROWS[0]
    assert diff.read_text().endswith("- Officials said 12 people were hurt.\n+ Officials said 13 people were hurt.\n")


def test_a_removed_item_is_gone_at_once_on_every_route(newsfs, items, mount):
    final = items["final"]
    routes = [path for path in walk(mount) if final["id"] in path.name]
    routes += [f"item/{final['id']}", f"item/{final['id']}/body.txt", f"search/tennis/{name_of(final)}", "by-date/2023",
               "by-place/France", f"by-connector/{final['connector']}"]
    assert all((mount / route).exists() for route in routes)
    assert "Final" in (mount / "digest.txt").read_text() and (mount / final["path"]).read_text()
    newsfs.run("rm", final["id"])
    assert [route for route in routes if (mount / route).exists()] == []
    assert names(mount / "search/tennis") == [] and "Final" not in (mount / "digest.txt").read_text()
    assert "2023" not in names(mount / "by-date") + names(mount / "by-event")
    newsfs.run("restore", final["id"])
    assert all((mount / route).exists() for route in routes)


def test_a_narrowed_directory_goes_with_its_last_item(newsfs, items, mount):
    narrowed = mount / "by-place/China/by-stars/3/by-date/2024"
    os.close(os.open(narrowed, os.O_DIRECTORY))
    newsfs.run("edit", items["quake"]["id"], "stars=4")
    with pytest.raises(FileNotFoundError):
        os.open(narrowed, os.O_DIRECTORY)


def test_a_search_by_the_clock_moves_at_midnight(newsfs, tmp_path):
    now = datetime.now(timezone.utc)
    until_midnight = 24 * 3600 - (now.hour * 3600 + now.minute * 60 + now.second) - 3
    day = now.date().isoformat()
    newsfs.add_rows({**ROWS[3], "date": day})
    zone = f"NEW-{until_midnight // 3600}:{until_midnight // 60 % 60}:{until_midnight % 60}"
    newsfs.run("mount", tmp_path / "mount", env={**os.environ, "TZ": zone})
    try:
        found = list((tmp_path / "mount/search/date:today").iterdir())
        eventually(lambda: names(tmp_path / "mount/search/date:today") == [], seconds=20)
        assert not any(path.exists() for path in found)
    finally:
        newsfs.run("unmount", tmp_path / "mount")


def test_removing_named_favourites_while_listing_them_misses_none(items, mount):
    for number in range(300):
        os.link(mount / items["quake"]["path"], mount / "favourites" / f"{number:0200}")
    for entry in os.scandir(mount / "favourites"):
        os.unlink(entry)
    assert names(mount / "favourites") == []


def test_setxattr_keeps_to_its_flags(items, mount):
    path = mount / items["note"]["path"]
    for name, flag, number in ("stars", os.XATTR_CREATE, errno.EEXIST), ("people", os.XATTR_REPLACE, errno.ENODATA):
        with pytest.raises(OSError) as failure:
            os.setxattr(path, "user.news." + name, b"5", flag)
        assert failure.value.errno == number
    os.setxattr(path, "user.news.stars", b"5", os.XATTR_REPLACE)


def test_no_file_can_be_run(items, mount):
    assert not os.access(mount / items["quake"]["path"], os.X_OK) and os.access(mount / "latest", os.X_OK)


def test_an_old_event_directory_still_resolves(newsfs, items, mount):
    quake, final = items["quake"], items["final"]
    old = mount / f"by-event/2024/03/River quake_{quake['connector']}"
    assert len(names(old)) == 2
    newsfs.run("event", "merge", final["connector"], quake["connector"])
    newsfs.run("event", "rename", final["connector"], "All: one")
    assert len(names(old)) == len(names(mount / "by-connector" / quake["connector"] / "text")) == 3
    assert names(mount / "by-event/2023/07") == ["All%3A one_" + newsfs.show(quake["id"])["connector"]]


def test_quarantine_shows_reasons_and_no_text(newsfs, mount, tmp_path):
    (tmp_path / "rules").write_text("plums\n")
    newsfs.run("config", "set", "filter.rules", tmp_path / "rules")
    newsfs.run("config", "set", "filter.hits", "1")
    assert names(mount / "quarantine") == []
    assert newsfs.add_rows(ROWS[3]) == {}
    (reason,) = (mount / "quarantine").iterdir()
    assert "plums" in reason.read_text() and "jam" not in reason.read_text() + reason.name
    assert not (mount / "item" / reason.name.split(".")[0]).exists()


def test_language_and_split(newsfs, items, mount):
    quake = name_of(items["quake"])
    connector = items["quake"]["connector"]
    flat = Counter(path.name for path in walk(mount))
    newsfs.run("config", "set", "tree.split", "on")
    assert Counter(path.name for path in walk(mount)) == flat
    assert names(mount / "by-stars/3") == ["2024"] and names(mount / "by-stars/3/2024/03") == [quake]
    assert names(mount / "by-person") == ["L"] and quake in names(mount / "by-person/L/Li Wei/2024/03")
    assert names(mount / "by-place/China") == ["2024", "Chongqing"]
    assert connector in names(mount / "by-connector" / connector[:2])
    for path in ["by-stars/3", "by-person/Li Wei", f"by-connector/{connector}/text"]:
        assert (mount / path / quake).is_file()
    newsfs.run("config", "set", "language", "zh")
    assert names(mount / "by-place") == sorted(["中国", "法国"])


def test_names_and_inodes_survive_a_remount(newsfs, tmp_path):
    newsfs.add_rows(*ROWS, {**ROWS[3], "id": "twin", "source": "长" * 200, "body": "Stone the fruit and freeze it."})
    trees = []
    for _ in range(2):
        with newsfs.mounted(tmp_path / "mount") as top:
            trees.append({path: (path.lstat().st_ino, path.lstat().st_mtime) for path in top.glob("by-*/**/*")})
            assert len(names(top / "by-date/undated")) == 2
    assert trees[0] == trees[1]
    assert max(len(os.fsencode(path.name)) for path in trees[0]) in range(250, 256)


def test_listings_stay_right_while_items_arrive(newsfs, mount):
    def batch(first):
        return [{"id": n, "title": f"Entry {n}", "date": "2024-05-01", "body": os.urandom(40).hex(" ", 4)}
                for n in range(first, first + 300)]

    filed = set(map(name_of, newsfs.add_rows(*batch(0)).values()))
    adder = threading.Thread(target=lambda: [newsfs.add_rows(*batch(first)) for first in (300, 600, 900)])
    adder.start()
    while adder.is_alive():
        listed = os.listdir(mount / "by-date/2024/05/01")
        assert len(listed) == len(set(listed)) and filed <= set(listed)
        filed = set(listed)
        adder.join(0.005)
    assert names(mount / "by-date/2024/05/01") == sorted(map(name_of, newsfs.search()))
    assert len(names(mount / "latest")) == 100
    files = walk(mount)
    paths = Counter(status.st_ino for status in files.values())
    assert all(status.st_nlink == paths[status.st_ino] for status in files.values())


def test_media_plays_by_path(newsfs, mount, tmp_path):
    sh("ffmpeg -v error -f lavfi -i testsrc=d=2:s=160x120 -f lavfi -i sine=d=2 -pix_fmt yuv420p clip.mp4", tmp_path)
    newsfs.run("add", tmp_path / "clip.mp4")
    (clip,) = newsfs.search()
    folder = mount / "item" / clip["id"]
    assert {"hd.flv", "normal.flv", "thumbnail.jpg", "original.mp4"} <= set(names(folder))
    assert (folder / "original.mp4").read_bytes() == (tmp_path / "clip.mp4").read_bytes()
    assert (folder / "hd.flv").samefile(mount / clip["path"])
    for path in [clip["path"], f"by-type/video/normal/{name_of(clip)}"]:
        assert 1.9 < float(sh(f"ffprobe -v error -show_entries format=duration -of csv=p=0 {path}", mount)) < 2.2
    for view in ["by-date", "latest", "search/type:video/by-stars"]:
        (link,) = [line for line in (mount / view / "playlist.m3u").read_text().splitlines() if line[0] != "#"]
        assert (mount / view / link).samefile(mount / clip["path"])
