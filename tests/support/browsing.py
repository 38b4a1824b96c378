"""Looking around a mounted tree."""

import os
import subprocess


def names(folder):
    return sorted(os.listdir(folder))


def name_of(item):
    return item["path"].rsplit("/", 1)[1]


def sh(command, cwd):
    """In a process group of its own, as an interactive shell would run it."""
    return subprocess.run(command, shell=True, cwd=cwd, capture_output=True, text=True, timeout=60,
                          start_new_session=True)
