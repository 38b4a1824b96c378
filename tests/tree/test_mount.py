"""Mounting and unmounting, and the two real folders under real clients."""

import errno
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from driver import PROGRAM, eventually

STORIES = {
    "ferry.txt": "Ferry service resumes\n\nThe harbour ferry ran again after a week of repairs to its landing stage.\n",
    "deep/er/orchard.txt": "Orchards report a late harvest\n\nCold nights in spring have delayed the apples.\n",
}
HEADLINES = sorted(text.split("\n")[0] for text in STORIES.values())


def sh(command, cwd, **options):
    done = subprocess.run(command, shell=True, cwd=cwd, capture_output=True, text=True, timeout=60, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def headlines(newsfs):
    return sorted(item["title"] for item in newsfs.search())


def daemon_of(point):
    return int(os.getxattr(point, "user.newsfs.pid"))


def is_mounted(point):
    return f" {point} fuse.newsfs " in Path("/proc/self/mounts").read_text()


@pytest.fixture
def stories(tmp_path):
    for name, text in STORIES.items():
        (tmp_path / "stories" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "stories" / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize("client", [
    "chmod -R a-w stories && cp -a stories mount/inbox/ && chmod -R u+w stories",
    "mv stories mount/inbox/",
    "rsync -aX stories/ mount/inbox/",
    "ln stories/ferry.txt stories/same.txt && tar c stories | tar x -C mount/inbox",
    "python3 -m zipfile -c all.zip stories && unzip -q all.zip -d mount/inbox",
    "cd mount/inbox && for f in ferry.txt deep/er/orchard.txt; do curl -sSRO file://$OLDPWD/stories/$f; done",
    # As a browser does: a placeholder, a temporary name, a rename over the first.
    "cd mount/inbox && for f in $(find ../../stories -type f); do n=${f##*/}; : >$n; cat $f >$n.part;"
    " mv $n.part $n; done",
    # As vim does: the old file is set aside until the new one is synced.
    "cd mount/inbox && for f in $(find ../../stories -type f); do n=${f##*/}; echo draft >$n; : >.$n.swp; mv $n $n~;"
    " dd if=$f of=$n conv=fsync status=none; rm $n~ .$n.swp; done",
])
def test_clients_drop_without_an_error(newsfs, mount, stories, client):
    sh(client, stories)
    newsfs.run("wait")
    assert headlines(newsfs) == HEADLINES and len(os.listdir(mount / "latest")) == 2
    assert sh("find inbox rejected -type f", mount) == ""


def test_the_inbox_behaves_as_a_folder(mount):
    folder = mount / "inbox/one"
    folder.mkdir()
    with open(folder / "a.part", "w+b", buffering=0) as file:
        file.write(b"0123456789")
        folder.rename(mount / "inbox/two")
        os.pwrite(file.fileno(), b"ab", 2)
        file.truncate(6)
        assert (mount / "inbox/two/a.part").read_bytes() == b"01ab45"
        os.setxattr(file.fileno(), "user.xdg.origin.url", b"here")
        assert os.listxattr(mount / "inbox/two/a.part") == ["user.xdg.origin.url"]
        (mount / "inbox/two/a.part").unlink()
        assert os.fstat(file.fileno()).st_size == 6
    for number in range(300):
        (mount / f"inbox/two/{number:0100}.part").touch()
    assert len(set(os.listdir(mount / "inbox/two"))) == 300
    shutil.rmtree(mount / "inbox/two")
    assert os.listdir(mount / "inbox") == []


def test_a_killed_writer_makes_no_item_until_it_is_resumed(newsfs, mount):
    text = STORIES["ferry.txt"]
    half = mount / "inbox/ferry.txt"
    with subprocess.Popen(["cp", "/dev/stdin", half], stdin=subprocess.PIPE) as writer:
        writer.stdin.write(text[:60].encode())
        writer.stdin.flush()
        eventually(lambda: half.exists() and half.stat().st_size == 60)
        writer.kill()
    subprocess.run(newsfs.command("wait"), capture_output=True, timeout=60)
    assert headlines(newsfs) == [] and half.read_text() == text[:60]
    with open(half, "a") as rest:
        rest.write(text[60:])
    newsfs.run("wait")
    assert [path.read_text() for path in (mount / "latest").iterdir()] == [text]


def test_a_rejected_file_can_be_mended_and_moved_back(newsfs, mount):
    assert os.listdir(mount / "rejected") == []
    (mount / "inbox/a.txt").write_bytes(bytes(range(256)) * 4)
    subprocess.run(newsfs.command("wait"), capture_output=True, timeout=60)
    assert sorted(os.listdir(mount / "rejected")) == ["a.txt", "a.txt.why.txt"] and os.listdir(mount / "inbox") == []
    (mount / "rejected/a.txt").write_text(STORIES["ferry.txt"])
    sh("mv rejected/a.txt inbox/ && rm rejected/*", mount)
    newsfs.run("wait")
    assert headlines(newsfs) == ["Ferry service resumes"]


def test_mounting_again_after_a_kill_clears_the_stale_mount(newsfs, mount):
    (mount / "inbox/ferry.txt").write_text(STORIES["ferry.txt"])
    os.kill(daemon_of(mount), signal.SIGKILL)
    eventually(lambda: subprocess.run(["stat", "-f", mount], capture_output=True).returncode != 0)
    newsfs.run("mount", mount)
    newsfs.run("wait")
    assert headlines(newsfs) == ["Ferry service resumes"]


def test_wrong_mounts_get_a_clear_error(newsfs, mount, tmp_path):
    assert "already mounted" in newsfs.run("mount", mount, status=1).stderr
    assert f"already mounted at {mount}" in newsfs.run("mount", tmp_path / "second", status=1).stderr
    assert "inside the mount point" in newsfs.run("mount", tmp_path, status=1).stderr
    assert "inside the store" in newsfs.run("mount", newsfs.store / "tree", status=1).stderr
    assert "nonsense" in newsfs.run("mount", "-o", "nonsense", tmp_path / "second", status=2).stderr
    assert "No newsfs tree" in newsfs.run("unmount", tmp_path, status=1).stderr
    with open(mount / "README.txt"):
        assert "in use" in newsfs.run("unmount", mount, status=1).stderr


def test_a_read_only_mount_beside_the_first_follows_the_store(newsfs, mount, tmp_path):
    with newsfs.mounted(tmp_path / "second", "-o", "ro") as second:
        assert os.listdir(second / "latest") == []
        newsfs.add_rows({"title": "Ferry service resumes", "body": "The harbour ferry ran again."})
        assert len(os.listdir(second / "latest")) == 1
        with pytest.raises(OSError) as failure:
            (second / "inbox/a.txt").touch()
        assert failure.value.errno == errno.EROFS


def test_in_front_as_an_fstab_helper_until_a_signal(newsfs, tmp_path):
    point = tmp_path / "mount"
    command = [PROGRAM, "mount", "-f", newsfs.store, point, "-n", "-o", "rw,defaults,nofail,x-systemd.automount"]
    with subprocess.Popen(command) as daemon:
        try:
            eventually(lambda: is_mounted(point))
            assert (point / "README.txt").read_text().startswith("This is a newsfs tree")
        finally:
            daemon.terminate()
        assert daemon.wait(60) == 0
    assert not is_mounted(point)


@pytest.mark.skipif(os.geteuid() != 0, reason="needs a second user")
def test_others_get_only_what_they_are_allowed(newsfs, stories):
    def as_other(command):
        return subprocess.run(command, shell=True, user=65534, group=65534, extra_groups=[], capture_output=True,
                              text=True, timeout=60, cwd=folder)

    newsfs.run("add", stories / "stories/ferry.txt")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        shutil.copytree(stories / "stories/deep", f"{folder}/deep")
        with newsfs.mounted(Path(folder) / "mount"):
            assert as_other("ls mount/latest").returncode != 0
        with newsfs.mounted(Path(folder) / "mount", "-o", "allow_other") as point:
            sh("ls -R mount && stat mount/*", folder)
            assert as_other("cat mount/latest/*").stdout == STORIES["ferry.txt"]
            for command in ["cp -r deep mount/inbox/", "ls mount/rejected", "mv mount/latest/* mount/by-stars/5/",
                            "setfattr -n user.news.stars -v 5 mount/latest/*", "ls mount/favourites",
                            "cat mount/latest/favourites/digest.txt", "ls mount/for-you", "ls mount/subscriptions",
                            "ls mount/quarantine"]:
                assert "Permission denied" in as_other(command).stderr
            (point / "inbox").chmod(0o1733)
            assert as_other("cp -a deep mount/inbox/").stderr == ""
            newsfs.run("wait")
    assert headlines(newsfs) == HEADLINES


@pytest.mark.skipif(os.geteuid() != 0, reason="making a mount namespace needs root")
def test_unmount_ends_the_daemon_though_another_namespace_has_the_mount(newsfs, tmp_path):
    point = tmp_path / "mount"
    point.mkdir()
    newsfs.run("mount", point)
    with subprocess.Popen(["unshare", "--mount", "sh", "-c", "echo; read -r _"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as namespace:
        namespace.stdout.readline()
        newsfs.run("unmount", point, timeout=30)
        assert not newsfs.json("status", "--json")[0]["inbox"]["served"]


@pytest.mark.skipif(os.geteuid() != 0, reason="making a PID namespace needs root")
def test_unmount_signals_no_stranger_for_a_daemon_in_a_container(newsfs, tmp_path):
    """In the outer namespace, the daemon's number is that of the shell."""
    point, program = tmp_path / "mount", shlex.join(newsfs.command())
    script = f"""trap 'echo signalled' TERM
        unshare --pid --fork {program} mount -f {point} &
        until [ -d {point}/inbox ]; do sleep 0.1; done
        {program} unmount {point}; wait"""
    done = subprocess.run(["unshare", "--pid", "--kill-child", "sh", "-c", script], capture_output=True, timeout=50)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
