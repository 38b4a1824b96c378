"""The less usual ways to write a file into the inbox, and what a power cut leaves of them."""

import mmap
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from disk import BOOT_ID, Disk, own_disk
from driver import Newsfs, daemon_of, eventually
from drops import QUAKE, article
from portal import serving


def titles(newsfs: Newsfs) -> list[str]:
    newsfs.run("wait")
    return sorted(item["title"] for item in newsfs.search())


def held(newsfs: Newsfs) -> list[str]:
    newsfs.run("wait")
    return [entry["file"] for entry in newsfs.json("status", "--json")[0]["inbox"]["incomplete"]]


@pytest.mark.parametrize("flags", [0, os.O_APPEND])
def test_a_mapping_is_written_in_place_even_after_close(newsfs: Newsfs, mount: Path, flags: int) -> None:
    fd = os.open(mount / "inbox/quake.txt", os.O_RDWR | os.O_CREAT | flags)
    os.ftruncate(fd, len(QUAKE))
    with mmap.mmap(fd, 0) as mapping:
        os.close(fd)
        mapping.write(QUAKE.encode())
    newsfs.run("wait")
    assert [path.read_text() for path in (mount / "latest").iterdir()] == [QUAKE]


@pytest.mark.parametrize("stretch", [os.ftruncate, lambda fd, size: os.posix_fallocate(fd, 0, size)])
def test_a_copy_that_sets_the_size_first_and_breaks_off_is_held(
        newsfs: Newsfs, mount: Path, stretch: Callable[[int, int], None]) -> None:
    text = article(1, 2000).encode()
    for name, size, part in ("cut.txt", len(text), text[:-3]), ("trimmed.txt", 99999, QUAKE.encode()):
        with open(mount / "inbox" / name, "wb", buffering=0) as file:
            stretch(file.fileno(), size)
            file.write(part)
            if name == "trimmed.txt":
                file.truncate()
    assert held(newsfs) == ["cut.txt"] and titles(newsfs) == ["Quake hits Chongqing"]
    (mount / "inbox/cut.txt").write_bytes(text)
    assert held(newsfs) == [] and len(titles(newsfs)) == 2


def test_half_a_file_gets_no_second_name_and_can_be_replaced_from_rejected(newsfs: Newsfs, mount: Path) -> None:
    with open(mount / "inbox/quake.txt", "wb", buffering=0) as file:
        file.truncate(999)
        file.write(b"Half")
        with pytest.raises(PermissionError):
            os.link(mount / "inbox/quake.txt", mount / "inbox/other.txt")
    assert held(newsfs) == ["quake.txt"]
    (mount / "rejected/quake.txt").write_text(QUAKE)
    (mount / "rejected/quake.txt").rename(mount / "inbox/quake.txt")
    assert titles(newsfs) == ["Quake hits Chongqing"]


def test_a_sparse_copy_is_whole(newsfs: Newsfs, mount: Path, tmp_path: Path) -> None:
    (tmp_path / "quake.txt").write_text(QUAKE)
    subprocess.run("tar cf a.tar -b 256 quake.txt && cp --sparse=always a.tar mount/inbox/", shell=True, cwd=tmp_path,
                   check=True, timeout=60)
    assert titles(newsfs) == ["Quake hits Chongqing"]


def test_mending_the_header_after_a_full_disk_does_not_make_a_file_whole(newsfs: Newsfs, tmp_path: Path) -> None:
    with own_disk(newsfs.store) as remount, newsfs.mounted(tmp_path / "mount") as mount:
        with open(mount / "inbox/long.txt", "wb", buffering=0) as file:
            with pytest.raises(OSError):
                while True:
                    file.write(QUAKE.encode() * 500)
            file.seek(0)
            file.write(b"Storm")
        remount("size=200m")
        assert held(newsfs) == ["long.txt"] and titles(newsfs) == []


@contextmanager
def until_a_power_cut(newsfs: Newsfs, point: Path) -> Iterator[Disk]:
    newsfs.run("wait")
    disk = Disk(newsfs.store, "cut")
    newsfs.run("mount", point, env=disk.environment)
    try:
        yield disk
    finally:
        daemon = os.pidfd_open(daemon_of(point))
        signal.pidfd_send_signal(daemon, signal.SIGKILL)
        select.select([daemon], [], [], 60)
        os.close(daemon)
        newsfs.run("unmount", point)
    disk.come_back(keeps_names=False)


def assert_part_is_whole(newsfs: Newsfs, point: Path) -> None:
    with newsfs.mounted(point):
        (point / "inbox/quake.part").rename(point / "inbox/quake.txt")
        assert titles(newsfs) == ["Quake hits Chongqing"]


def test_o_sync_survives_a_power_cut(newsfs: Newsfs, tmp_path: Path) -> None:
    with until_a_power_cut(newsfs, tmp_path / "mount"):
        subprocess.run(["dd", "of=mount/inbox/quake.part", "oflag=sync", "status=none"], input=QUAKE.encode(),
                       cwd=tmp_path, check=True, timeout=60)
    assert_part_is_whole(newsfs, tmp_path / "mount")


def test_a_file_that_the_kernel_wrote_back_is_whole_after_a_power_cut(newsfs: Newsfs, tmp_path: Path) -> None:
    with until_a_power_cut(newsfs, tmp_path / "mount") as disk, open(tmp_path / "mount/inbox/busy", "w"):
        (tmp_path / "mount/inbox/quake.part").write_text(QUAKE)
        eventually(lambda: "sync" in [call for call in disk.calls() if "journal" in call][-1])
        time.sleep(0.2)  # A call is noted before it is made.
    (newsfs.store / "inbox/quake.part").write_text(QUAKE)
    assert_part_is_whole(newsfs, tmp_path / "mount")


def test_an_upload_is_whole_after_a_power_cut(newsfs: Newsfs) -> None:
    with serving(newsfs) as portal:
        portal.account("rita").post("/api/inbox", QUAKE.encode(), name="quake.txt")
    (newsfs.store / "inbox/stray.txt").write_text(article(1))
    # A journal of an earlier boot that has lost every record.
    (newsfs.store / "inbox.journal").write_bytes(bytes([len(BOOT_ID)]) + b"0" * len(BOOT_ID))
    assert held(newsfs) == ["stray.txt"] and titles(newsfs) == ["Quake hits Chongqing"]


def test_an_upload_follows_no_link_that_was_dropped(newsfs: Newsfs, tmp_path: Path) -> None:
    (tmp_path / "elsewhere").mkdir()
    with serving(newsfs) as portal:
        rita = portal.account("rita")
        (newsfs.store / "inbox").mkdir(exist_ok=True)
        (newsfs.store / "inbox/uploads").symlink_to(tmp_path / "elsewhere")
        rita.post("/api/inbox", QUAKE.encode(), name="quake.txt", status=500)
    assert os.listdir(tmp_path / "elsewhere") == []
