"""A news site on loopback, for the tests of polling."""

import threading
from collections import namedtuple
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Request = namedtuple("Request", "path headers")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        request = Request(self.path, self.headers)
        self.server.requests.append(request)
        answer = self.server.pages.get(self.path.split("?")[0], (404, {}, b""))
        status, headers, body = answer(request) if callable(answer) else answer
        try:
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass

    def do_POST(self):
        self.server.posted.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.do_GET()

    def log_message(self, *args):
        pass


class Publisher(ThreadingHTTPServer):
    """`pages` maps a path to (status, headers, body), or to a function from the request to that."""

    request_queue_size = 32

    def __init__(self, host, tls, handler):
        super().__init__((host, 0), handler)
        self.scheme = "https" if tls else "http"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages = {}
        self.requests = []
        self.posted = []

    def url(self, path, login=""):
        return f"{self.scheme}://{login}{self.server_address[0]}:{self.server_port}{path}"

    def put(self, path, body, status=200, **headers):
        body = body.encode() if isinstance(body, str) else body
        self.pages[path] = (status, {name.replace("_", "-"): value for name, value in headers.items()}, body)
        return self.url(path)

    def asked(self, path):
        return [request for request in self.requests if request.path.split("?")[0] == path]


@contextmanager
def publishing(host="127.0.0.1", tls=None, handler=Handler):
    with Publisher(host, tls, handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def entry(guid, title, text, more=""):
    return (f"<item><guid isPermaLink='false'>{guid}</guid><title>{title}</title><description>{text}</description>"
            f"<pubDate>Sat, 02 Mar 2024 08:15:00 +0800</pubDate>{more}</item>")


def rss(*entries, title="Example Daily"):
    return f"<rss version='2.0'><channel><title>{title}</title>{''.join(entries)}</channel></rss>"
