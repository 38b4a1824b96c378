"""What a transcript does for its item, and how a hit leads to its moment."""

import struct
import subprocess

import pytest

from clips import decode, duration, ffmpeg
from driver import Newsfs
from hearing import record, said, silence, syllables

REPORT = ["Angela Merkel visited the flooded town of Schuld in Germany on Sunday and promised",
          "quick aid for the victims of the floods.",
          "Rescuers in Rhineland-Palatinate are still searching the Ahr valley for the missing."]


@pytest.fixture
def hear(newsfs, server, drop):
    """Files a recording in which the server hears `answer`, and returns its item."""

    def hear(answer, lead=0):
        newsfs.run("add", record(drop / "x7.wav", silence(lead), syllables(10)))
        server.answers = [answer]
        newsfs.run("transcribe")
        return next(iter(newsfs.search("type:audio")), None)

    return hear


def body(newsfs):
    return newsfs.json("search", "--json", "--fields", "body", "type:audio")[0]["body"] or ""


def test_a_report_gains_a_headline_names_and_the_event_of_its_text(newsfs, hear):
    text = newsfs.add_rows(
        {"id": "t", "title": "Merkel promises aid to flooded Schuld", "date": "2021-07-18",
         "body": "Angela Merkel promised quick aid on Sunday as she visited Schuld, a town in Germany that floods have "
                 "wrecked. In Rhineland-Palatinate, rescuers were searching the Ahr valley for missing victims."},
        {"title": "Chess final drawn", "body": "The champion held a rook ending after six hours of play."})["t"]
    item = hear(said(*REPORT))
    assert item["title"].startswith("Angela Merkel visited") and item["abstract"].endswith("floods.")
    assert (item["language"], item["people"], item["transcript"]) == ("en", ["Angela Merkel"], "machine")
    assert item["places"][0][0] == "Germany" and "transcribed by a machine" in item["notes"]
    assert item["connector"] == text["connector"]
    assert newsfs.search('"promised quick aid" type:audio')


def test_a_title_in_its_tags_does_not_keep_it_from_its_event(newsfs, server, drop, tmp_path):
    newsfs.add_rows({"title": "Merkel promises aid to flooded Schuld", "body": " ".join(REPORT)})
    sound = record(tmp_path / "a.wav", syllables(10))
    newsfs.run("add", ffmpeg(f"-i {sound} -metadata title='Evening bulletin'", drop / "a.flac"))
    server.answers = [said(*REPORT)]
    newsfs.run("transcribe")
    text, recording = (newsfs.search(f"type:{kind}")[0] for kind in ("text", "audio"))
    assert (recording["title"], recording["connector"]) == ("Evening bulletin", text["connector"])


@pytest.mark.parametrize("name, joins", [("x7.wav", True), ("2019-05-01.wav", False)])
def test_it_joins_the_text_that_it_reads_out_though_the_names_are_misheard(newsfs, server, drop, name, joins):
    copy = ("{0} said that it would not go on with the plan to buy {1} after all, as the price had gone up too far "
            "in the last few days. {0} added that {2} could come back to {1} with a new one by the end of the year.")
    text = newsfs.add_rows({"id": "t", "title": "Quorvex drops Zyntara bid, Okonjaye says", "date": "2021-07-18",
                            "body": copy.format("Quorvex", "Zyntara", "Okonjaye")})["t"]
    newsfs.run("add", record(drop / name, syllables(10)))
    server.answers = [said(copy.format("Korvecks", "Sintarah", "Oconjay"))]
    newsfs.run("transcribe")
    assert (newsfs.search("type:audio")[0]["connector"] == text["connector"]) == joins


def test_transcript_file_is_marked_and_keeps_text_as_text(newsfs, hear, mount):
    item = hear(said("Fish & chips --> <b>dearer</b>.", "Good night."))
    assert (mount / "item" / item["id"] / "transcript.vtt").read_text() == (
        "WEBVTT\n\nNOTE Transcribed by a machine, with the model whisper-1\n\n"
        "00:00:00.500 --> 00:00:02.000\nFish &amp; chips --&gt; &lt;b&gt;dearer&lt;/b&gt;.\n\n"
        "00:00:02.500 --> 00:00:04.000\nGood night.\n")


@pytest.mark.parametrize("answer, expected", [
    (said("跨江大橋今天通車,兩岸時間縮短", "乾隆年间的旧桥仍然保留", language="chinese"), "跨江大桥今天通车，两岸时间缩短\n乾隆年间的旧桥仍然保留"),
    (said("東京の橋が開通しました", language="japanese"), "東京の橋が開通しました"),
    (said("[Music]", "(upbeat music)", "♪ la la la ♪", "..."), ""),
    (said("Thank you.", "Thanks for watching!"), ""),
    (said("Subtitles by the Amara.org community"), ""),
    (said("謝謝觀看", language="chinese"), ""),
    (said("The purple is of going.", avg_logprob=-1.3), ""),
    (said("[Applause] Taxes will fall.", "Thank you."), "Taxes will fall.\nThank you."),
    (said("It costs 1,000,000,000,000,000,000 lire" + " and so" * 9), "It costs 1,000,000,000,000,000,000 lire and so"),
])
def test_one_script_and_no_invented_text(newsfs, hear, answer, expected):
    hear(answer)
    assert body(newsfs) == expected


def test_another_language_is_named(hear):
    assert hear(said("Le pont restera fermé pendant deux semaines.", language="french"))["language"] == "fr"


def test_the_filter_reads_it(newsfs, hear, tmp_path):
    (tmp_path / "rules").write_text("contraband\n")
    newsfs.run("config", "set", "filter.rules", tmp_path / "rules")
    assert hear(said("Contraband was found.", "More contraband came.", "All the contraband is gone.")) is None
    assert newsfs.json("status", "--json")[0]["quarantine"] == 1


def test_a_correction_keeps_the_moments(newsfs, hear, mount):
    item = hear(said("Good evening to you all.", "Anglo Merkle spoke today.", "The river is falling."))
    newsfs.run("edit", item["id"], "body=" + body(newsfs).replace("Anglo Merkle", "Chancellor Angela Merkel"))
    assert [newsfs.search(word)[0]["moment"] for word in ("evening", "chancellor", "river")] == [0.5, 2.5, 4.5]
    assert "02.500 --> 00:00:04.000\nChancellor Angela Merkel spoke today.\n" in (
        mount / "item" / item["id"] / "transcript.vtt").read_text()
    newsfs.run("edit", item["id"], "body=A summary.")
    assert newsfs.search("summary")[0]["transcript"] is None


def test_real_subtitles_replace_it(newsfs, hear, drop, mount):
    item = hear(said("Misheard words."))
    (drop / "x7.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nWritten words.\n")
    newsfs.run("add", drop / "x7.srt")
    assert newsfs.run("transcribe", "--again").stdout == "Transcribed 0 items\n"
    assert body(newsfs) == "Written words." and not newsfs.search("misheard")
    assert (newsfs.show(item["id"])["transcript"], newsfs.show(item["id"])["notes"]) == ("subtitles", [])
    assert "machine" not in (mount / "item" / item["id"] / "transcript.vtt").read_text()


def test_a_caption_that_comes_later_stands_above_it(newsfs, hear, drop):
    hear(said("Good evening to you all.", "The river is falling."))
    for caption in ("From the evening bulletin of our station.", "Recorded live."):
        (drop / "x7.xmp").write_text(
            '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
            '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:description><rdf:Alt>'
            f'<rdf:li xml:lang="x-default">{caption}</rdf:li></rdf:Alt></dc:description></rdf:Description>'
            '</rdf:RDF></x:xmpmeta>')
        newsfs.run("add", drop / "x7.wav", drop / "x7.xmp")
        assert body(newsfs).startswith(f"{caption}\n\nGood evening")
        assert [newsfs.search(word)[0]["moment"] for word in ("good", "river")] == [0.5, 2.5]


def test_again_replaces_the_transcript_and_keeps_the_caption(newsfs, server, drop, tmp_path):
    ffmpeg(f"-i {record(tmp_path / 'a.wav', syllables(3))} -metadata comment='From our archive.'", drop / "a.flac")
    newsfs.run("add", drop)
    server.answers = [said("Rough words."), said("Better words.")]
    newsfs.run("transcribe")
    assert body(newsfs) == "From our archive.\n\nRough words."
    newsfs.run("transcribe", "--again", "rough")
    assert body(newsfs) == "From our archive.\n\nBetter words."


def test_a_copy_of_the_recording_does_not_lose_it(newsfs, hear, drop, tmp_path):
    item = hear(said(*REPORT))
    newsfs.run("add", drop / "x7.wav", ffmpeg(f"-i {drop / 'x7.wav'}", tmp_path / "other.flac"))
    assert [(each["id"], each["transcript"], len(each["copies"])) for each in newsfs.search()] == [
        (item["id"], "machine", 1)]


def test_reindex_backup_and_bag_need_no_server(newsfs, hear, tmp_path):
    hear(said(*REPORT))
    newsfs.run("config", "set", "speech.url", "")
    newsfs.run("reindex")
    newsfs.run("backup", tmp_path / "backup")
    newsfs.run("export", "--bag", tmp_path / "bag")
    other = Newsfs(tmp_path / "other")
    other.run("import", tmp_path / "bag")
    for store in (newsfs, Newsfs(tmp_path / "backup"), other):
        assert [(item["moment"], item["transcript"]) for item in store.search("rescuers")] == [(4.5, "machine")]
        assert "speech" not in store.json("status", "--json")[0]
        store.run("check")


def test_a_subscriber_hears_of_it_once_it_has_words(newsfs, server, drop, tmp_path):
    newsfs.run("subscribe", "add", "floods", "rescuers", "--command", f"cat >> {tmp_path / 'alerts'}")
    newsfs.run("add", record(drop / "x7.wav", syllables(10)))
    newsfs.run("subscribe", "deliver")
    server.answers = [said(*REPORT)]
    newsfs.run("transcribe")
    newsfs.run("subscribe", "deliver")
    assert "[00:00:04] " in (tmp_path / "alerts").read_text()


def test_lists_and_digests_name_the_moment(newsfs, hear, mount):
    hear(said(*REPORT), lead=61)
    for mode in ("list", "document", "combined", "briefing"):
        assert "[00:01:04] " in newsfs.run("search", "--mode", mode, "rescuers").stdout
    for name in ("digest.txt", "digest.html", "feed.xml", "playlist.m3u"):
        assert "[00:01:04] " in (mount / "search" / "rescuers" / name).read_text()


@pytest.mark.parametrize("options, name", [
    ("", "constant.wav"),
    ("-ar 44100 -q:a 7", "variable.mp3"),
    ("-f lavfi -i testsrc2=64x48:5:d=24 -g 5 -pix_fmt yuv420p", "clip.mp4"),
])
def test_mpv_plays_a_playlist_from_the_moment(newsfs, server, mount, drop, tmp_path, options, name):
    sound = record(tmp_path / "sound.wav", silence(20), syllables(4))
    newsfs.run("add", ffmpeg(f"-i {sound} {options}", drop / name))
    server.answers = [said("Gales ease.")]
    newsfs.run("transcribe")
    played = tmp_path / "played.wav"
    subprocess.run(["mpv", "--no-config", "--really-quiet", "--no-video", "--ao=pcm", f"--ao-pcm-file={played}",
                    mount / "search" / "gales" / "playlist.m3u"], check=True, timeout=120)
    assert 3.9 < duration(played) < 7.5
    assert max(sample for sample, in struct.iter_unpack("<h", decode(played, "-f s16le"))) > 4000
    folder = mount / "item" / newsfs.search()[0]["id"]
    assert not (folder / "from-99s.mp3").exists() and not (folder / "from-1s.wav").exists()


def test_the_api_gives_the_transcript_and_a_playlist_from_the_moment(newsfs, hear, admin):
    item = hear(said(*REPORT), lead=61)
    folder = f"/api/items/{item['id']}"
    assert admin.get(f"{folder}/transcript.vtt").body.count(b" --> ") == 3
    assert f"{folder}/from-64s.mp3".encode() in admin.get("/api/digests/playlist.m3u", q="rescuers").body
    tail = admin.get(f"{folder}/from-64s.mp3").body
    assert admin.get(f"{folder}/high.mp3").body.endswith(tail) and 0 < len(tail) < 8 * 96000 / 8
