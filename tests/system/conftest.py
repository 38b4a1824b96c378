"""These tests run the installed newsfs as users of their own. Start them with `scripts/test system`."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest

STORY = "Storm halts ferries\n\nEvery ferry in Sydney stayed in port on Saturday.\n"


class User:
    def __init__(self, name, folder):
        self.name = name
        self.folder = folder

    def __call__(self, script, fails=False):
        """Runs shell commands in the test's folder, and returns all that they print."""
        become = ["setpriv", "--reuid", self.name, "--regid", self.name, "--init-groups", "--reset-env"]
        done = subprocess.run([*become, "env", f"STORY={STORY}", "LC_ALL=C.UTF-8", "bash", "-ec", script],
                              cwd=self.folder, encoding="utf-8", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=120)
        assert (done.returncode != 0) == fails, done.stdout
        return done.stdout


@pytest.fixture(scope="session")
def scratch():
    if "NEWSFS_SCRATCH" not in os.environ:
        pytest.exit("These tests change the system: start them with `scripts/test system`")
    scratch = Path(os.environ["NEWSFS_SCRATCH"])
    subprocess.run(["groupadd", "newsfs-desk"], check=True)
    for name, groups in ("owner", "newsfs-desk"), ("colleague", "newsfs-desk"), ("stranger", ""):
        subprocess.run(["useradd", "-mU", "-b", scratch, "-G", groups, f"newsfs-{name}"], check=True)
    Path("/etc/fuse.conf").write_text("user_allow_other\n")
    return scratch


@pytest.fixture
def folder(scratch):
    """The owner's, and open to all. Whatever is mounted at its `news` is unmounted."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    folder.chmod(0o755)
    (folder / "news").mkdir()
    subprocess.run(["chown", "-R", "newsfs-owner:", folder], check=True)
    yield folder
    subprocess.run(["umount", "--lazy", folder / "news"], capture_output=True, timeout=60)


@pytest.fixture
def owner(folder):
    return User("newsfs-owner", folder)


@pytest.fixture
def colleague(folder):
    return User("newsfs-colleague", folder)


@pytest.fixture
def stranger(folder):
    return User("newsfs-stranger", folder)


@pytest.fixture
def root(folder):
    return User("root", folder)
