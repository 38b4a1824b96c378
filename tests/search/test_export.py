"""newsfs export: after any change, an updated export is byte for byte a fresh one."""

import gzip
import json
import shutil
import subprocess
from itertools import count

import pytest

from figures import archive, story
from driver import Newsfs

fresh_names = count()


def parts(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.gz")}


def rows(folder, table):
    return [json.loads(line) for path in sorted((folder / table).rglob("*.gz")) for line in gzip.open(path)]


def assert_up_to_date(newsfs, folder):
    fresh = folder.with_name(f"fresh-{next(fresh_names)}")
    newsfs.run("export", fresh)
    assert parts(folder) == parts(fresh)
    assert {row["id"]: (row["title"], row["event"], row["stars"]) for row in rows(folder, "items")} == {
        item["id"]: (item["title"], item["event"], item["stars"]) for item in newsfs.search()}


@pytest.fixture
def items(newsfs):
    return newsfs.add_rows(*archive())


@pytest.fixture
def out(newsfs, items, tmp_path):
    newsfs.run("export", tmp_path / "out")
    return tmp_path / "out"


def test_layout(out):
    assert sorted(path.name for path in (out / "items").iterdir()) == [
        "dt=2023-12-31", "dt=2024-03-02", "dt=2024-04-10", "dt=undated"]
    assert len(rows(out, "copies")) == 1
    assert ("city", "China/Sichuan/Chengdu") in {(row["dimension"], row["value"]) for row in rows(out, "values")}
    assert f"LOCATION 'file://{out}/items'" in (out / "schema.sql").read_text()


def test_only_changed_days_are_written(newsfs, items, out):
    assert "0 written, 0 removed, 4 unchanged" in newsfs.run("export", out).stdout
    newsfs.run("edit", items["old"]["id"], "title=Another headline")
    assert "1 written, 0 removed, 3 unchanged" in newsfs.run("export", out).stdout


def test_every_change_reaches_the_export(newsfs, items, out):
    old, vote, match = (items[ref] for ref in ("old", "vote", "match"))
    for change in [("edit", vote["id"], "date=2024-04-10"), ("edit", old["id"], "date=2020-02-02"),
                   ("edit", old["id"], "abstract=Something else"), ("event", "rename", old["connector"], "A name"),
                   ("event", "merge", old["connector"], match["connector"]), ("rm", old["id"]),
                   ("restore", old["id"]), ("rm", vote["id"]), ("trash", "empty"), ("config", "set", "language", "zh")]:
        newsfs.run(*change)
        newsfs.run("export", out)
        assert_up_to_date(newsfs, out)
    assert not (out / "items/dt=2023-12-31").exists()


def test_a_run_that_stopped_half_way_is_made_up_for(newsfs, items, out):
    newsfs.run("edit", items["old"]["id"], "date=2024-05-05")
    newsfs.run("edit", items["vote"]["id"], "date=2020-02-02")
    (out / "values/dt=2024-05-05").write_text("in the way")
    assert "dt=2024-05-05" in newsfs.run("export", out, status=1).stderr
    assert not (out / "_SUCCESS").exists() and not (out / "schema.sql").exists()
    (out / "values/dt=2024-05-05").unlink()
    shutil.rmtree(out / "items/dt=undated")
    newsfs.run("edit", items["vote"]["id"], "date=2024-03-02")
    newsfs.run("export", out)
    assert_up_to_date(newsfs, out)
    assert (out / "_SUCCESS").exists()


def test_a_run_that_dies_while_writing_leaves_the_last_export_whole(newsfs, items, out):
    newsfs.run("edit", items["vote"]["id"], "date=2020-02-02")
    newsfs.add_rows(*(story(f"late{n}", date="2025-01-01") for n in range(300)))
    before = parts(out)
    done = subprocess.run(["prlimit", "--fsize=50000", *newsfs.command("export", out)], capture_output=True)
    assert done.returncode != 0
    shutil.rmtree(out / ".drafts", ignore_errors=True)
    assert parts(out) == before and (out / "_SUCCESS").exists()


def test_a_restored_store_that_went_another_way(newsfs, out, tmp_path):
    restored = Newsfs(shutil.copytree(newsfs.store, tmp_path / "restored"))
    newsfs.add_rows(story("lost", date="2024-03-02"))
    newsfs.run("export", out)
    restored.add_rows(story("new", date="2021-01-01"))
    restored.run("export", out)
    assert_up_to_date(restored, out)


def test_it_leaves_other_peoples_folders_alone(newsfs, out, tmp_path):
    before = parts(out)
    assert "another store" in Newsfs(tmp_path / "other").run("export", out, status=1).stderr
    assert parts(out) == before
    assert "other files" in newsfs.run("export", out / "items", status=1).stderr
