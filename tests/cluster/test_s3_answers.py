"""What the S3 API allows a service to answer, from a relay in front of the real server."""

import http.client

import pytest

from loopback import BUCKET
from publisher import Handler, publishing


class Relay(Handler):
    """`server.meddle(request, send)` gives the status, headers and body; `send()` gives the real server's."""

    protocol_version = "HTTP/1.1"

    def relay(self):
        content = self.rfile.read(int(self.headers["Content-Length"] or 0))

        def send():
            connection = http.client.HTTPConnection(self.server.real, timeout=60)
            connection.request(self.command, self.path, content or None, dict(self.headers))
            answer = connection.getresponse()
            kept = {name: value for name, value in answer.getheaders() if name.lower().startswith(("etag", "x-amz"))}
            return answer.status, kept, answer.read()

        status, headers, body = self.server.meddle(self, send)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_PUT = do_POST = do_DELETE = relay


@pytest.fixture
def relay(archive, cluster):
    with publishing(handler=Relay) as server:
        server.real = cluster.endpoint.removeprefix("http://")
        archive.use("blobs").run("config", "set", "s3.endpoint", server.url(""))
        yield server


def error(status, code, **headers):
    return status, headers, f"  <Error><Code>{code}</Code><Message>{code}</Message></Error>".encode()


def completes(request):
    return request.command == "POST" and "uploadId" in request.path


def test_a_web_page_in_the_services_place_stores_nothing(archive, relay, media):
    relay.meddle = lambda request, send: (200, {}, b"<html><body>Sign in to the console</body></html>")
    assert "s3.endpoint" in archive.run("add", media / "photo.jpg", status=1).stderr
    assert archive.search() == []
    assert "s3.endpoint" in archive.run("blobs", "move", archive.place, status=1).stderr


def test_a_semicolon_inside_a_credential_is_no_comment(archive, cluster, relay, media, tmp_path, monkeypatch):
    (tmp_path / "credentials").write_text(
        "[default]\n ; Ours\naws_access_key_id=key\naws_secret_access_key=secret\naws_session_token=to;ken\n")
    for name in cluster.credentials:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "credentials"))
    tokens = set()
    relay.meddle = lambda request, send: tokens.add(request.headers["x-amz-security-token"]) or error(403, "Denied")
    archive.run("add", media / "photo.jpg", status=1)
    assert tokens == {"to;ken"}


def test_passing_errors_are_tried_again_also_inside_a_200(archive, relay, media):
    faults = {"PUT": [error(503, "SlowDown")] * 2, "POST": [error(200, "InternalError")] * 2}
    relay.meddle = lambda request, send: (faults[request.command].pop() if faults.get(request.command)
                                          and (request.command == "PUT" or completes(request)) else send())
    archive.run("add", media / "noise.wav")
    archive.run("check")
    assert faults == {"PUT": [], "POST": []}


def test_a_completion_that_is_cut_after_its_200_is_tried_again(archive, relay, media):
    cut = [(200, {}, b'<?xml version="1.0"?>  <CompleteMultipartUp'), (200, {}, b"  ")]
    relay.meddle = lambda request, send: cut.pop() if completes(request) and cut else send()
    archive.run("add", media / "noise.wav")
    archive.run("check")
    assert cut == []


def test_the_bucket_can_go_in_the_hosts_name(archive, relay, media):
    port, seen = relay.url("").rstrip("/").rpartition(":")[2], set()
    archive.run("config", "set", "s3.endpoint", f"http://{{bucket}}.localhost:{port}")
    relay.meddle = lambda request, send: seen.add((request.headers["Host"], request.path)) or error(403, "Denied")
    archive.run("add", media / "photo.jpg", status=1)
    assert {host for host, _ in seen} == {f"{BUCKET}.localhost:{port}"}
    assert not any(path.startswith(f"/{BUCKET}/") for _, path in seen)


@pytest.mark.parametrize("is_done", [True, False])
def test_an_upload_whose_completion_was_not_heard(archive, relay, media, is_done):
    answers = [error(404, "NoSuchUpload"), error(504, "Timeout")]

    def meddle(request, send):
        real = send() if is_done or not completes(request) else None
        return answers.pop() if completes(request) else real

    relay.meddle = meddle
    archive.run("add", media / "noise.wav", status=0 if is_done else 1)
    archive.run("check")
    assert len(archive.search()) == is_done and archive.objects() == archive.objects_in_use()


def test_the_buckets_region_is_learnt(archive, relay, media):
    regions = []

    def meddle(request, send):
        regions.append(request.headers["Authorization"].split("/")[2])
        return send() if regions[-1] == "eu-west-1" else \
            error(301, "PermanentRedirect", **{"x-amz-bucket-region": "eu-west-1"})

    relay.meddle = meddle
    archive.run("add", media / "noise.wav")
    assert regions.count("us-east-1") == 1 and len(regions) > 3


@pytest.mark.parametrize("answer", [error(403, "RequestTimeTooSkewed"), error(400, "ExpiredToken"),
                                    error(404, "NoSuchBucket")], ids=lambda answer: str(answer[0]))
def test_a_refusal_rejects_no_drop(archive, relay, media, tmp_path, answer):
    relay.meddle = lambda request, send: answer
    with archive.mounted(tmp_path / "mount") as mount:
        (mount / "inbox/photo.jpg").write_bytes((media / "photo.jpg").read_bytes())
        done = archive.run("wait", status=1)
        assert str(answer[0]) in done.stdout + done.stderr
        assert list((mount / "rejected").iterdir()) == [] and (mount / "inbox/photo.jpg").exists()


def test_versions_that_may_not_be_removed_are_named(archive, relay, media):
    def meddle(request, send):
        if "versions" in request.path:
            return error(403, "AccessDenied")
        status, headers, body = send()
        return status, headers | {"x-amz-delete-marker": str(request.command == "DELETE").lower()}, body

    relay.meddle = meddle
    archive.run("add", media / "photo.jpg")
    assert "keeps old versions" in archive.purge("photo.jpg").stderr
    assert archive.status()["blobs"]["to_remove"] == 0


@pytest.mark.parametrize("answer", [error(400, "ExpiredToken"), error(404, "NoSuchBucket"), (200, {}, b"Sign in")],
                         ids=lambda answer: str(answer[0]))
def test_a_refusal_is_not_taken_for_damage(archive, relay, media, answer):
    relay.meddle = lambda request, send: send()
    archive.run("add", media / "photo.jpg")
    objects = archive.objects_in_use()
    relay.meddle = lambda request, send: answer
    done = archive.run("check", "--repair", status=1)
    assert "damaged" not in done.stdout + done.stderr and archive.objects_in_use() == objects
