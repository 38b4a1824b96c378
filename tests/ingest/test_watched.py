"""Ordinary folders that are watched."""

import time

import pytest

from driver import eventually

FERRY = "Storm halts ferries\n\nEvery ferry stayed in port on Saturday as gales swept the harbour.\n"
BRIDGE = "大桥今日通车\n\n历时四年建设的跨江大桥今天上午正式通车。\n"


@pytest.fixture
def drop(newsfs, tmp_path):
    (tmp_path / "ftp/day").mkdir(parents=True)
    newsfs.run("config", "set", "watch", "ftp", cwd=tmp_path)
    newsfs.run("config", "set", "watch.settle", "1")
    return tmp_path / "ftp"


def poll_settled(newsfs, status=0):
    time.sleep(1.1)
    return newsfs.run("feed", "poll", status=status)


def titles(newsfs):
    return sorted(item["title"] for item in newsfs.search())


def test_a_mount_files_what_arrives_and_leaves_it(newsfs, drop, mount):
    (drop / "day/ferry.txt").write_text(FERRY)
    eventually(lambda: list((mount / "latest").iterdir()))
    eventually(lambda: newsfs.json("status", "--json")[0]["watched"][0]["files"] == 1)
    assert (drop / "day/ferry.txt").read_text() == FERRY


def test_only_settled_files_are_read(newsfs, drop, tmp_path):
    (tmp_path / "private.txt").write_text(BRIDGE)
    (drop / "link.txt").symlink_to(tmp_path / "private.txt")
    (drop / "bridge.txt.part").write_text(BRIDGE)
    with open(drop / "ferry.txt", "w") as stalled:
        stalled.write(FERRY)
        stalled.flush()
        poll_settled(newsfs)
    newsfs.run("config", "set", "watch.settle", "3600")
    newsfs.run("feed", "poll")
    assert titles(newsfs) == []
    newsfs.run("config", "set", "watch.settle", "1")
    newsfs.run("feed", "poll")
    assert titles(newsfs) == ["Storm halts ferries"]


def test_a_file_is_read_again_only_when_it_changes(newsfs, drop):
    (drop / "a.txt").write_text(FERRY)
    poll_settled(newsfs)
    newsfs.run("rm", newsfs.search()[0]["id"])
    first = newsfs.json("status", "--json")[0]["watched"]
    poll_settled(newsfs)
    assert newsfs.json("status", "--json")[0]["watched"] == first
    (drop / "a.txt").touch()
    poll_settled(newsfs)
    assert titles(newsfs) == []
    (drop / "a.txt").write_text(BRIDGE)
    poll_settled(newsfs)
    assert titles(newsfs) == ["大桥今日通车"]


def test_status_names_unread_files_and_dead_folders(newsfs, drop):
    (drop / "noise.bin").write_bytes(bytes(range(256)))
    assert "noise.bin" in poll_settled(newsfs, status=1).stderr
    assert "noise.bin" in newsfs.run("status").stdout
    (drop / "noise.bin").unlink()
    newsfs.run("feed", "poll")
    drop.rename(drop.with_name("away"))
    status = newsfs.json("status", "--json")[0]
    assert status["watched"][0]["state"] == "dead" and "No such file" in status["problems"][0]


def test_a_tree_is_never_watched(newsfs, mount):
    newsfs.run("config", "set", "watch", f"{mount}/latest:{mount.parent}:{newsfs.store}")
    assert [folder["state"] for folder in newsfs.json("status", "--json")[0]["watched"]] == ["dead"] * 3
