"""Fixtures that drive the built program as a user would. NEWSFS_BUILD names another build folder."""

import pytest

from clips import drop, filed  # noqa: F401
from driver import Newsfs
from polling import picture  # noqa: F401
from portal import admin, portal, reader  # noqa: F401
from proxy import proxy  # noqa: F401


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="run the long form of the tests of durability")


@pytest.fixture
def thorough(request):
    return request.config.getoption("--thorough")


@pytest.fixture
def newsfs(tmp_path):
    """The command, on a store of its own."""
    return Newsfs(tmp_path / "store")


@pytest.fixture
def mount(newsfs, tmp_path):
    """That store's tree, really mounted."""
    with newsfs.mounted(tmp_path / "mount") as point:
        yield point
