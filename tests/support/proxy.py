"""A forward proxy in a network of its own, through which public addresses lead to a test's servers."""

import ctypes
import fcntl
import os
import select
import socket
import struct

import pytest

from publisher import Handler, Request, publishing

CLONE_NEWNET, SIOCSIFFLAGS, IFF_UP = 0x40000000, 0x8914, 1


class Proxy(Handler):
    """Answers for whole addresses itself, and leads every tunnel to the server `behind`."""

    def do_CONNECT(self):
        self.server.requests.append(Request(self.path, self.headers))
        with socket.create_connection(self.server.behind.server_address) as far:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {self.connection: far, far: self.connection}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


@pytest.fixture
def proxy(monkeypatch):
    """The only way out: the test runs in a network of its own, with nothing but loopback and no name server."""
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as usual:
        if libc.unshare(CLONE_NEWNET) != 0:
            pytest.skip("a network namespace needs root")
        try:
            with socket.socket() as control:
                fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
            with publishing(handler=Proxy) as server:
                for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
                    monkeypatch.delenv(name)
                monkeypatch.setenv("http_proxy", server.url(""))
                monkeypatch.setenv("HTTPS_PROXY", server.url(""))
                yield server
        finally:
            assert libc.setns(usual.fileno(), CLONE_NEWNET) == 0
