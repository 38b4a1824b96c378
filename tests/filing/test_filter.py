"""The sensitive-word filter and the quarantine."""

import pytest

from stories import chess, flood


@pytest.fixture
def rules(newsfs, tmp_path):
    def use(text, encoding="utf-8", status=0):
        path = tmp_path / "rules.txt"
        path.write_text(text, encoding=encoding)
        return newsfs.run("config", "set", "filter.rules", path, status=status)
    return use


def held(newsfs):
    return {item["ref"]: item for item in newsfs.json("quarantine", "list", "--json")}


@pytest.mark.parametrize("body, is_held", [
    ("A casino, a CASINO and a ｃａｓｉｎｏ.", True),
    ("A casino and a casino.", False),
    ("Casinos, casinoland and supercasino, casinos.", False),
    ("Casino Royale, casino  royale and Casino\nRoyale.", False),
    ("Gambling gamblers gamble.", True),
    ("网络賭博，地下赌博，赌\n博。", True),
    ("禁止赌博，禁止赌博，禁止赌博。", False),
    ("他打赌。博士打赌。博士打赌。博士。", False),
])
def test_matching_respects_boundaries_case_width_and_script(newsfs, rules, body, is_held):
    rules("# words\ncasino\ngambl*\n赌博\n\nallow: Casino Royale\n!禁止赌博\n")
    visible = newsfs.add_rows({"id": "a", "title": "Report", "body": body})
    assert ("a" in held(newsfs), "a" in visible) == (is_held, not is_held)


def test_stated_names_count_unless_they_repeat_the_body(newsfs, rules):
    rules("casino\n")
    newsfs.add_rows({"id": "a", "title": "Report", "body": "A casino opened.",
                     "people": ["Casino Joe"], "source": "Casino"},
                    {"id": "b", "title": "Note", "body": "Casino Joe sold his casino.", "people": ["Casino Joe"]})
    assert list(held(newsfs)) == ["a"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_rules_in_any_encoding(newsfs, rules, encoding):
    rules("# 这是敏感词列表，每行一个词语\r\n赌博\r\n", encoding)
    newsfs.add_rows({"id": "a", "title": "赌博", "body": "赌博和赌博"})
    assert held(newsfs)["a"]["rules"] == "赌博 (3)"


def test_a_rule_that_cannot_be_parsed_is_refused_with_its_line(newsfs, rules):
    assert "line 2" in rules("casino\nga*mble\n", status=1).stderr
    assert newsfs.run("config", "get", "filter.rules").stdout == "\n"


def test_a_rule_file_that_breaks_later_stops_the_filing(newsfs, rules, tmp_path):
    rules("casino\n")
    (tmp_path / "rules.txt").write_text("casino\n[section]\n")
    (tmp_path / "a.txt").write_text("Casino\n\ncasino casino")
    assert "line 2" in newsfs.run("add", tmp_path / "a.txt", status=1).stderr
    assert not newsfs.search()


def test_new_rules_apply_to_the_store_and_a_release_holds(newsfs, rules):
    item = newsfs.add_rows(flood(), chess())["flood"]
    rules("levee\nbarley\n")
    newsfs.run("quarantine", "apply")
    assert list(held(newsfs)) == ["flood"] and not newsfs.search("levee")
    assert "Arden" not in newsfs.run("quarantine", "list").stdout
    assert "Arden" in newsfs.run("quarantine", "show", item["id"]).stdout
    newsfs.run("restore", item["id"], status=1)

    newsfs.run("quarantine", "release", item["id"])
    newsfs.run("quarantine", "apply")
    assert newsfs.add_rows(flood(id="reprint", source="Post"))["flood"]["copies"]
    assert not held(newsfs)


def test_a_sensitive_copy_does_not_show_under_a_clean_item(newsfs, rules):
    rules("casino\n")
    dirty = flood(id="dirty", body=flood()["body"] + " Casino casino casino.")
    assert newsfs.add_rows(flood(), dirty)["flood"]["copies"] == []
    assert not newsfs.search("casino")
    newsfs.run("quarantine", "purge", held(newsfs)["dirty"]["id"])
    assert not held(newsfs)
