"""A running `newsfs serve`, and a client that holds every answer against docs/reference/openapi.yaml."""

import http.client
import json
import re
import socket
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

import jsonschema
import pytest
import yaml

from driver import ROOT

PASSWORD = "correct horse"


def with_null_types(node):
    """OpenAPI 3.0 says `nullable` where JSON Schema has the type null."""
    if isinstance(node, list):
        return [with_null_types(member) for member in node]
    if not isinstance(node, dict):
        return node
    return {key: [value, "null"] if key == "type" and node.get("nullable") else with_null_types(value)
            for key, value in node.items()}


DESCRIPTION = with_null_types(yaml.safe_load((ROOT / "docs/reference/openapi.yaml").read_text(encoding="utf-8")))
OPERATIONS = {(method.upper(), path): operation for path, item in DESCRIPTION["paths"].items()
              for method, operation in item.items() if method != "parameters"}


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body.decode(self.headers.get_content_charset("utf-8")))

    @property
    def text(self):
        return self.body.decode()


def check_against_description(method, path, answer):
    for (described, pattern), operation in OPERATIONS.items():
        if described == method and re.fullmatch(re.sub(r"{\w+}", "[^/]+", pattern.replace("{part}", ".+")), path):
            response = operation["responses"].get(str(answer.status))
            if response is None:
                assert answer.status >= 400 or answer.status in (206, 304), f"{method} {pattern}: {answer.status}"
                response = DESCRIPTION["components"]["responses"]["Error"] if answer.status >= 400 else {}
            content = response.get("content", {})
            if answer.headers.get_content_type() in content:
                schema = content[answer.headers.get_content_type()]["schema"]
                jsonschema.Draft4Validator({**schema, "components": DESCRIPTION["components"]}).validate(answer.json)
            else:
                assert "*/*" in content or not content, f"{method} {pattern}: {answer.headers.get_content_type()}"
            return


class Client:
    def __init__(self, url, headers=None):
        self.url = url
        self.headers = headers or {}

    def call(self, method, path, body=None, status=None, headers=None, **query):
        """Checks the status, which by default is any success."""
        headers = {**self.headers, **(headers or {})}
        if isinstance(body, dict):
            body = json.dumps(body).encode()
            headers["Content-Type"] = "application/json"
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=120)
        connection.request(method, quote(path) + ("?" + urlencode(query, doseq=True) if query else ""), body, headers)
        response = connection.getresponse()
        answer = Answer(response.status, response.headers, response.read())
        connection.close()
        assert answer.status == status if status else answer.status < 300, (path, answer.status, answer.body[:200])
        check_against_description(method, path, answer)
        return answer

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def refs(self, **query):
        return [item["ref"] for item in self.get("/api/items", **query).json["items"]]


class Portal(Client):
    """Itself a visitor with no login."""

    def __init__(self, newsfs, said):
        super().__init__(re.search(r"https?://\S+", said)[0])
        self.newsfs = newsfs
        self.said = said

    def account(self, name, role="reader"):
        self.newsfs.run("user", "add", name, "--role", role, "--password-stdin", input=PASSWORD + "\n")
        return self.bearing(self.newsfs.run("user", "token", name).stdout.strip())

    def bearing(self, token):
        return Client(self.url, {"Authorization": f"Bearer {token}"})

    def log_in(self, name, password=PASSWORD):
        answer = self.post("/api/login", {"name": name, "password": password})
        return Client(self.url, {"Cookie": answer.headers["Set-Cookie"].split(";")[0],
                                 "X-CSRF-Token": answer.json["csrf"]})

    def connect(self):
        address = urlsplit(self.url)
        return socket.create_connection((address.hostname, address.port), timeout=60)


@contextmanager
def serving(newsfs, *options):
    with subprocess.Popen(newsfs.command("serve", "--listen", "127.0.0.1:0", *options),
                          stdout=subprocess.PIPE) as server:
        try:
            yield Portal(newsfs, server.stdout.read1().decode())
        finally:
            server.terminate()
        assert server.wait(60) == 0


@pytest.fixture
def portal(newsfs):
    with serving(newsfs) as running:
        yield running


@pytest.fixture
def reader(portal):
    return portal.account("rita")


@pytest.fixture
def admin(portal):
    return portal.account("ada", "admin")
