"""`import` of a folder of JSON files."""

import json

from drops import article, write


def story(n, day="03/04/2024"):
    return {"key": n, "meta": {"hl": f"Story {n}", "day": day}, "copy": article(n)}


def load(newsfs, tmp_path, *args, **options):
    mapping = write(tmp_path / "map.ini", "[columns]\nid = key\ntitle = meta.hl\ndate = meta.day\nbody = copy\n")
    return newsfs.run("import", "--format", mapping, "--source", "Example Post", *args, **options)


def test_a_folder_is_one_table(newsfs, tmp_path):
    folder = tmp_path / "in"
    write(folder / "a.json", json.dumps(story(1), indent=2))
    write(folder / "deep" / "b.json", json.dumps([story(2), story(3)], indent=2).encode("utf-16"))
    write(folder / "deep" / "c.jsonl", json.dumps(story(4)) + "\n" + json.dumps(story(5, "25/04/2024")))
    write(folder / "notes.txt", "Not a row")
    write(folder / "._a.json", b"\0\5")
    done = load(newsfs, tmp_path, folder)
    assert "5 inserted" in done.stdout and "not JSON: 1" in done.stderr
    assert sorted((item["ref"], item["title"], item["date"]) for item in newsfs.search()) == [
        (str(n), f"Story {n}", "2024-04-25" if n == 5 else "2024-04-03") for n in range(1, 6)]
    write(folder / "a.json", json.dumps({**story(1), "copy": article(1) + "More."}))
    assert "1 updated, 4 unchanged" in load(newsfs, tmp_path, folder).stdout


def test_a_bad_file_is_named_and_stops_a_refresh(newsfs, tmp_path):
    folder = tmp_path / "in"
    for n in range(3):
        write(folder / f"{n}.json", json.dumps(story(n, "2024-03-04"), indent=2))
    assert "3 inserted" in load(newsfs, tmp_path, *sorted(folder.iterdir())).stdout
    write(folder / "1.json", (folder / "1.json").read_bytes()[:60])
    write(folder / "empty.json", "")
    errors = load(newsfs, tmp_path, folder, status=1).stderr
    assert "1.json" in errors and "empty.json" in errors
    assert "Nothing was loaded" in load(newsfs, tmp_path, "--mode", "refresh", folder, status=1).stderr
    assert len(newsfs.search()) == 3


def test_a_folder_with_no_json(newsfs, tmp_path):
    write(tmp_path / "in" / "a.txt", article(1))
    assert "no JSON files" in newsfs.run("import", tmp_path / "in", status=1).stderr
