"""The inbox, through a real mount and real clients."""

import json
import os
import random
import shutil
import signal
import subprocess
import time

import pytest

from disk import own_disk
from driver import eventually
from drops import QUAKE, SUBTITLES, article, ffmpeg, make_clip, make_photo, write


def shell(command, cwd):
    done = subprocess.run(command, shell=True, cwd=cwd, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, ""), command


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def refs(newsfs):
    return sorted(item["ref"] for item in newsfs.search())


def status(newsfs):
    return newsfs.json("status", "--json")[0]


def incomplete(newsfs):
    return {entry["file"]: entry["reason"] for entry in status(newsfs)["inbox"]["incomplete"]}


def test_every_client_drops_one_item_without_an_error(newsfs, mount, tmp_path):
    names = ["cp", "cp-a", "mv", "rsync", "tar", "unzip", "curl", "append", "browser"]
    for name in names:
        write(tmp_path / name / f"{name}.txt", article(name))
    inbox = mount / "inbox"
    for command in [
        f"cp cp/cp.txt {inbox}",
        f"cp -a cp-a {inbox}",
        f"mv mv {inbox}",
        f"rsync -a rsync {inbox}",
        f"tar c tar | tar x -C {inbox}",
        f"/usr/bin/python3 -m zipfile -c in.zip unzip && unzip -q in.zip -d {inbox}",
        f"curl -sSR -o {inbox}/curl.txt file://{tmp_path}/curl/curl.txt",
        f"head -c 100 append/append.txt > {inbox}/append.txt; tail -c +101 append/append.txt >> {inbox}/append.txt",
        f": > {inbox}/browser.txt; cp browser/browser.txt {inbox}/browser.txt.part",
    ]:
        shell(command, tmp_path)
    newsfs.run("wait")
    assert "browser.txt" not in refs(newsfs)
    (inbox / "browser.txt.part").rename(inbox / "browser.txt")
    newsfs.run("wait")
    assert refs(newsfs) == sorted(f"{name}.txt" for name in names)
    assert files(inbox) == files(mount / "rejected") == []
    assert article("append")[-40:] in next((mount / "latest").glob(f"*{article('append')[:7]}*")).read_text()


def test_a_renamed_file_is_filed_whole_and_in_its_turn(newsfs, mount):
    inbox = mount / "inbox"
    with open(inbox / "open.txt.part", "wb", buffering=0) as file:
        file.write(article(1)[:200].encode())
        (inbox / "open.txt.part").rename(inbox / "open.txt")
        write(inbox / "other.txt.part", article(2)).rename(inbox / "other.txt")
        assert eventually(lambda: refs(newsfs)) == ["other.txt"]
        file.write(article(1)[200:].encode())
    story = {"id": "7", "source": "Wire", "body": article(3)}
    write(inbox / "first.json", json.dumps({**story, "title": "Sent first"}))
    eventually(lambda: "first.json" not in incomplete(newsfs))
    write(inbox / "second.json.part", json.dumps({**story, "title": "Sent second"})).rename(inbox / "second.json")
    newsfs.run("wait")
    assert files(inbox) == []
    items = {item["ref"]: item for item in newsfs.search()}
    assert items["7"]["title"] == "Sent second"
    assert article(1)[-40:] in newsfs.run("show", items["open.txt"]["id"]).stdout


def test_half_a_clip_stays_until_it_is_resumed_or_accepted(newsfs, mount, tmp_path):
    clip = make_clip(tmp_path / "clip.mp4").read_bytes()
    half = len(clip) // 2
    write(mount / "inbox" / "resumed.mp4", clip[:half])
    write(mount / "inbox" / "accepted.mp4", clip[:half])
    assert "resumed.mp4" in newsfs.run("wait").stderr
    assert refs(newsfs) == []
    assert sorted(incomplete(newsfs)) == ["accepted.mp4", "resumed.mp4"]

    with open(mount / "inbox" / "resumed.mp4", "ab") as file:
        file.write(clip[half:])
    newsfs.run("wait")
    (item,) = newsfs.search()
    assert (mount / "item" / item["id"] / "original.mp4").read_bytes() == clip

    newsfs.run("accept", mount / "inbox" / "accepted.mp4")
    assert files(mount / "inbox") == files(mount / "rejected") == []
    assert status(newsfs)["items"] + status(newsfs)["copies"] == 2
    newsfs.run("accept", "missing.txt", status=1)


def test_a_killed_copy_makes_no_item(newsfs, mount, tmp_path):
    target = mount / "inbox" / "long.txt"
    os.mkfifo(tmp_path / "source")
    copy = subprocess.Popen(["cp", "--copy-contents", tmp_path / "source", target])
    with open(tmp_path / "source", "w") as source:
        source.write(article(1, words=50000))
        source.flush()
        eventually(lambda: target.exists() and target.stat().st_size > 0)
        copy.kill()
        copy.wait()
    newsfs.run("wait")
    assert "killed" in incomplete(newsfs)["long.txt"]
    open(target, "a").close()
    newsfs.run("wait")
    assert refs(newsfs) == []

    write(target, QUAKE)
    newsfs.run("wait")
    assert refs(newsfs) == ["long.txt"]


def test_what_cannot_be_read_is_kept_with_its_reason(newsfs, mount):
    inbox, rejected = mount / "inbox", mount / "rejected"
    noise = [random.Random(seed).randbytes(3000) for seed in range(2)]
    long_name = "长" * 83 + ".bin"
    write(inbox / "empty.txt", "")
    write(inbox / "day" / "noise.bin", noise[0])
    write(inbox / long_name, noise[0])
    write(inbox / "day" / ".DS_Store", b"\0\0\0\1Bud1")
    write(inbox / "rows.jsonl", "\n{broken\n".join(json.dumps({"id": ref, "body": article(ref)}) for ref in "ab"))
    write(inbox / "quake.txt", QUAKE)
    newsfs.run("wait")
    write(inbox / "day" / "noise.bin", noise[1])
    newsfs.run("wait")

    assert refs(newsfs) == ["a", "b", "quake.txt"]
    assert files(inbox) == []
    assert "empty" in (rejected / "empty.txt.why.txt").read_text()
    assert [(rejected / "day" / name).read_bytes() for name in ("noise.bin", "noise.2.bin")] == noise
    assert (rejected / "rows.jsonl").read_text() == "{broken\n"
    assert "line 2: " in (rejected / "rows.jsonl.why.txt").read_text()
    assert status(newsfs)["rejected"] == 5


def test_files_dropped_together_and_a_saved_page(newsfs, mount, tmp_path):
    folder = tmp_path / "drop"
    write(folder / "clip.srt", SUBTITLES)
    write(folder / "clip.json", json.dumps({"title": "After the storm", "stars": 5}))
    make_clip(folder / "clip.mp4")
    write(folder / "page.html", f'<html><img src="page_files/logo.jpg"><article><p>{QUAKE}</p></article></html>')
    write(folder / "page_files" / "site.js", "var menu = 1;")
    make_photo(folder / "page_files" / "logo.jpg")
    ffmpeg("mandelbrot=size=1280x720", "-frames:v", 1, "-q:v", 2, folder / "page_files" / "photo.jpg")
    shell(f"cp -r drop {mount}/inbox", tmp_path)
    newsfs.run("wait")
    assert refs(newsfs) == ["clip.mp4", "page.html", "photo.jpg"]
    assert [(item["title"], item["stars"]) for item in newsfs.search("lighthouse")] == [("After the storm", 5)]
    assert files(mount / "inbox") == files(mount / "rejected") == []


def test_after_a_crash_each_closed_file_appears_once(newsfs, tmp_path):
    point = tmp_path / "mount"
    point.mkdir()
    daemon = subprocess.Popen(newsfs.command("mount", "-f", point))
    try:
        eventually((point / "inbox").exists)
        unclosed = os.open(point / "inbox" / "unclosed.txt", os.O_WRONLY | os.O_CREAT)
        os.write(unclosed, QUAKE[:80].encode())
        count = 0
        while count < 20 or not os.listdir(point / "latest"):
            write(point / "inbox" / f"{count}.txt", article(count))
            count += 1
            time.sleep(0.005)
    finally:
        daemon.send_signal(signal.SIGKILL)
        daemon.wait()
        subprocess.run(["fusermount3", "-uz", point], capture_output=True, timeout=60)
    with pytest.raises(OSError):
        os.close(unclosed)

    assert "still being written" in incomplete(newsfs)["unclosed.txt"]
    with newsfs.mounted(point):
        newsfs.run("wait")
        assert refs(newsfs) == sorted(f"{n}.txt" for n in range(count))
        assert status(newsfs)["copies"] == 0
        assert files(point / "inbox") == ["unclosed.txt"]


def test_wait_with_no_mount_files_what_lies_in_the_inbox(newsfs):
    newsfs.run("wait")
    write(newsfs.store / "inbox" / "day" / "quake.txt", QUAKE)
    (newsfs.store / "inbox" / "link.txt").symlink_to("day/quake.txt")
    assert status(newsfs)["inbox"] == {"served": False, "waiting": 2, "working": 0, "incomplete": []}
    newsfs.run("wait")
    assert refs(newsfs) == ["quake.txt"]
    assert "link" in (newsfs.store / "rejected" / "link.txt.why.txt").read_text()
    assert "items         1\n" in newsfs.run("status").stdout


def test_a_full_disk_loses_nothing_and_work_resumes(newsfs, tmp_path):
    with own_disk(newsfs.store, "24m"), newsfs.mounted(tmp_path / "mount") as mount:
        write(mount / "inbox" / "quake.txt.part", QUAKE)
        with pytest.raises(OSError), open("/dev/zero", "rb") as zeroes, open(newsfs.store / "filler", "wb") as filler:
            shutil.copyfileobj(zeroes, filler)
        (mount / "inbox" / "quake.txt.part").rename(mount / "inbox" / "quake.txt")
        assert "tried again" in newsfs.run("wait", status=1).stderr
        assert any("full" in problem for problem in status(newsfs)["problems"])
        assert (mount / "inbox" / "quake.txt").read_text() == QUAKE

        (newsfs.store / "filler").unlink()
        eventually(lambda: files(mount / "inbox") == [])
        assert refs(newsfs) == ["quake.txt"]
        assert status(newsfs)["problems"] == []
