"""A file that is open on the mount reads as one whole version."""

import os

import pytest

from clips import ffmpeg
from stories import FLOOD, flood


def rest_of(file):
    return b"".join(iter(lambda: file.read(4096), b""))


@pytest.mark.parametrize("was_read", [False, True])
@pytest.mark.parametrize("repeats", [1, 150])
def test_a_correction_does_not_reach_into_an_open_text(newsfs, mount, was_read, repeats):
    item = newsfs.add_rows(flood(body=FLOOD * repeats))["flood"]
    path = mount / item["path"]
    whole = f"{item['title']}\n\n{FLOOD * repeats}\n".encode()
    assert not was_read or path.read_bytes() == whole
    with open(path, "rb", buffering=0) as file:
        start = file.read(30)
        for body in "The levee held.", "The levee held after all. " * 4000 + "End.":
            newsfs.run("edit", item["id"], f"body={body}")
            assert path.read_text() == f"{item['title']}\n\n{body}\n"
        status = os.fstat(file.fileno())
        assert start + rest_of(file) == whole
    assert (status.st_size, status.st_ino) == (len(whole), path.stat().st_ino)


def test_a_corrected_abstract_is_read_anew(newsfs, mount):
    item = newsfs.add_rows(flood(abstract="The levee broke."))["flood"]
    newsfs.run("subscribe", "add", "all", "", "--kind", "abstract")
    (path,) = (mount / "subscriptions/all").glob(f"*{item['id']}.txt")
    assert "broke" in path.read_text()
    newsfs.run("edit", item["id"], "abstract=The levee holds.")
    assert "holds" in path.read_text()


@pytest.mark.parametrize("name", ["full.jpg", "original.png"])
def test_a_larger_copy_does_not_reach_into_an_open_picture(newsfs, mount, tmp_path, name):
    photo = ffmpeg("-f lavfi -i mandelbrot=s=1600x1200 -frames 1", tmp_path / "photo.png")

    def send(width):
        newsfs.run("add", ffmpeg(f"-i {photo} -vf scale={width}:-1", tmp_path / f"{width}.png"))
        (item,) = newsfs.search()
        return mount / "item" / item["id"] / name

    path = send(800)
    whole = path.read_bytes()
    with open(path, "rb", buffering=0) as file:
        start = file.read(30)
        assert send(1600).read_bytes() != whole
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        assert start + rest_of(file) == whole


def test_an_open_file_is_lost_when_its_item_is_hidden(newsfs, mount):
    item = newsfs.add_rows(flood())["flood"]
    with open(mount / item["path"], "rb", buffering=0) as file:
        file.read(30)
        newsfs.run("edit", item["id"], "body=The levee held.")
        newsfs.run("rm", item["id"])
        with pytest.raises(FileNotFoundError):
            file.read(30)
