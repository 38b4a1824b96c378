"""What is sent to a speech server and when, and what becomes of work that is interrupted."""

import os
import subprocess

import pytest

from clips import BARS, ffmpeg
from driver import eventually
from hearing import record, said, silence, syllables


def status(newsfs):
    return newsfs.json("status", "--json")[0]


def bodies(newsfs):
    return {row["ref"]: row["body"] for row in newsfs.json("search", "--json", "--fields", "ref,body")}


def three_passages(newsfs, drop):
    newsfs.run("add", record(drop / "long.wav", syllables(3), silence(35), syllables(4), silence(35), syllables(5)))
    return newsfs.search()[0]["id"]


def test_with_no_server_status_counts_what_could_be_heard(newsfs, drop):
    newsfs.add_rows({"title": "Storm halts ferries", "body": "Every ferry stayed in port."})
    assert "speech" not in status(newsfs)
    record(drop / "report.wav", syllables(3))
    record(drop / "subtitled.wav", syllables(2, pitch=900))
    (drop / "subtitled.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nGood evening.\n")
    ffmpeg(BARS, drop / "mute.mp4")
    newsfs.run("add", drop)
    speech = status(newsfs)["speech"]
    assert speech["pending"] == 1 and "speech.url" in speech["how"]
    assert "speech.url" in newsfs.run("transcribe", status=1).stderr


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/audio/transcriptions"])
def test_request_has_the_route_model_and_key_and_avoids_a_proxy(newsfs, server, drop, path):
    for key, value in {"speech.url": server.url + path, "speech.model": "large", "speech.key": "sesame"}.items():
        newsfs.run("config", "set", key, value)
    newsfs.run("add", record(drop / "a.wav", syllables(2)))
    server.answers = [said("Good evening.")]
    # As a proxy, the same server would be asked for a whole URL.
    newsfs.run("transcribe", env=os.environ | {"http_proxy": server.url, "no_proxy": "", "NO_PROXY": ""})
    assert server.requests == [{"model": "large", "response_format": "verbose_json", "key": "Bearer sesame",
                                "path": "/v1/audio/transcriptions", "seconds": pytest.approx(2, abs=0.2)}]
    assert "sesame" not in newsfs.run("config", "get").stdout + newsfs.run("config", "get", "speech.key").stdout


def test_wrong_settings_are_refused(newsfs):
    assert "http://" in newsfs.run("config", "set", "speech.url", "localhost:8080", status=2).stderr
    assert "code" in newsfs.run("config", "set", "speech.language", "Chinese", status=2).stderr


def test_silence_tones_and_hiss_are_not_sent(newsfs, server, drop):
    record(drop / "silence.wav", silence(5))
    ffmpeg("-f lavfi -i sine=1000:d=5", drop / "tone.wav")
    ffmpeg("-f lavfi -i anoisesrc=d=5:c=pink:a=0.2:seed=1", drop / "hiss.wav")
    newsfs.run("add", drop)
    assert newsfs.run("transcribe").stdout == "Transcribed 3 items; no speech was heard in 3\n"
    assert server.requests == [] and not any(bodies(newsfs).values())
    assert status(newsfs)["speech"]["pending"] == 0


def test_unbroken_speech_is_sent_whole_in_short_passages(newsfs, server, drop):
    newsfs.run("add", record(drop / "a.wav", syllables(65)))
    server.answers = [said("One."), said("Two."), said("Three.")]
    newsfs.run("transcribe")
    lengths = [request["seconds"] for request in server.requests]
    assert max(lengths) <= 30 and sum(lengths) == pytest.approx(65, abs=0.2)


def test_killed_work_resumes_inside_the_recording(newsfs, server, drop):
    three_passages(newsfs, drop)
    server.answers = [said("Anchors aweigh."), server.held(said("Lost.")), said("Bridges open."), said("Cranes idle.")]
    with subprocess.Popen(newsfs.command("transcribe")) as first:
        try:
            eventually(lambda: len(server.answers) == 2, seconds=120)
        finally:
            first.kill()
    assert status(newsfs)["speech"] == {"pending": 1, "seconds": 79}
    newsfs.run("check")
    newsfs.run("transcribe")
    assert [request["seconds"] for request in server.requests] == pytest.approx([3.6, 5.2, 5.2, 5.6], abs=0.2)
    assert bodies(newsfs) == {"long.wav": "Anchors aweigh.\n\nBridges open.\n\nCranes idle."}
    moments = [newsfs.search(word)[0]["moment"] for word in ("anchors", "bridges", "cranes")]
    assert moments == pytest.approx([0.5, 38, 77], abs=0.3)


def test_purge_takes_what_was_heard_so_far(newsfs, server, drop):
    item = three_passages(newsfs, drop)
    server.answers = [said("Zanzibar quibbles."), (401, "")]
    newsfs.run("transcribe", status=1)
    assert any(b"Zanzibar" in file.read_bytes() for file in newsfs.store.glob("catalogue.db*"))
    newsfs.run("rm", item)
    newsfs.run("trash", "empty")
    assert not any(b"Zanzibar" in file.read_bytes() for file in newsfs.store.glob("catalogue.db*"))
    newsfs.run("check")


def test_newest_first_and_only_what_is_asked_for_and_visible(newsfs, server, drop):
    for day, pitch in (("02", 400), ("04", 700), ("01", 1100), ("03", 1900)):
        record(drop / f"2024-03-{day}.wav", syllables(2, pitch))
    newsfs.run("add", drop)
    newsfs.run("rm", newsfs.search("date:2024-03-03")[0]["id"])
    server.answers = [said("Asked for."), said("Sooner."), said("Later.")]
    newsfs.run("transcribe", "date:2024-03-02")
    newsfs.run("transcribe")
    assert bodies(newsfs) == {"2024-03-02.wav": "Asked for.", "2024-03-04.wav": "Sooner.", "2024-03-01.wav": "Later."}


def test_a_mount_waits_out_the_server_and_never_holds_up_a_drop(newsfs, server_down, mount, drop):
    record(mount / "inbox" / "report.wav", syllables(2))
    newsfs.run("wait")
    assert bodies(newsfs).keys() == {"report.wav"}
    assert "does not answer" in eventually(lambda: status(newsfs)["problems"], seconds=120)[0]
    assert "does not answer" in newsfs.run("transcribe", "--wait", "0", status=1).stderr

    server_down.answers = [(503, "loading"), server_down.held(said("The harbour is closed."))]
    server_down.start()
    eventually(lambda: not server_down.answers, seconds=180)
    (mount / "inbox" / "note.txt").write_text("Bridge opens\n\nThe new bridge opened to traffic on Monday.\n")
    newsfs.run("wait")
    assert newsfs.search("bridge")
    # The command waits for the mount's work on it, and does not repeat that.
    with subprocess.Popen(newsfs.command("transcribe"), stdout=subprocess.DEVNULL) as command:
        server_down.released.set()
        assert command.wait(timeout=120) == 0
    assert (mount / "item" / newsfs.search("harbour")[0]["id"] / "body.txt").read_text() == "The harbour is closed.\n"
    assert len(server_down.requests) == 2 and status(newsfs)["problems"] == []


def test_a_new_recording_goes_before_the_rest_of_an_old_one(newsfs, server, drop, tmp_path):
    three_passages(newsfs, drop)
    server.answers = [server.held(said("First.")), said("Urgent."), said("Second."), said("Third.")]
    with newsfs.mounted(tmp_path / "mount"):
        eventually(lambda: len(server.answers) == 3, seconds=120)
        newsfs.run("add", record(drop / "new.wav", syllables(2, pitch=900)))
        server.released.set()
        eventually(lambda: status(newsfs)["speech"]["pending"] == 0, seconds=120)
    assert bodies(newsfs) == {"new.wav": "Urgent.", "long.wav": "First.\n\nSecond.\n\nThird."}


@pytest.mark.parametrize("answer, reason", [
    ((200, {"error": "failed to process audio"}), "failed to process audio"),
    ((400, {"error": {"message": "Invalid file"}}), "400: Invalid file"),
    ((200, "<h1>Welcome</h1>"), "no transcript"),
])
def test_a_recording_that_fails_stays_pending_and_stops_no_other(newsfs, server, drop, answer, reason):
    newsfs.run("add", record(drop / "2024-03-02.wav", syllables(2)), record(drop / "2024-03-01.wav", syllables(2, 900)))
    server.answers = [answer, said("Fine."), said("Mended.")]
    assert reason in newsfs.run("transcribe", "--wait", "0", status=1).stderr
    assert reason in status(newsfs)["problems"][0]
    newsfs.run("transcribe")
    assert bodies(newsfs) == {"2024-03-02.wav": "Mended.", "2024-03-01.wav": "Fine."}


def test_a_server_that_gives_only_text(newsfs, server, drop):
    newsfs.run("add", record(drop / "a.wav", silence(10), syllables(2)))
    server.answers = [(400, {"error": {"message": "response_format is not supported"}}), (200, {"text": "Gales ease."})]
    newsfs.run("transcribe")
    assert newsfs.search("gales")[0]["moment"] == pytest.approx(9.5, abs=0.3)


def test_whisper_cpp_is_told_the_language_only_in_unbroken_speech_of_one(newsfs, server, drop):
    newsfs.run("add", record(drop / "a.wav", syllables(35), silence(35), syllables(35)))
    server.name = "whisper.cpp"
    server.answers = [said("Good evening."), said("Our report."), said("大桥今天通车。", language="chinese"), said("Bye now.")]
    newsfs.run("transcribe")
    assert [request["language"] for request in server.requests] == ["auto", "english", "auto", "auto"]


def test_another_users_program_on_the_port_is_sent_nothing(newsfs, server, drop):
    newsfs.run("add", record(drop / "report.wav", syllables(3)))
    server.answers.append(said("The ferries stayed in port."))
    newsfs.run("config", "set", "speech.url", f"{server.url}/secret/uid-{os.geteuid() + 1}/v1")
    assert "Another user's program" in newsfs.run("transcribe", "--wait", "0", status=1).stderr
    assert server.requests == []

    newsfs.run("config", "set", "speech.url", f"{server.url}/secret/uid-{os.geteuid()}/v1")
    newsfs.run("transcribe")
    assert len(server.requests) == 1
