"""A stand-in for a speech server, and sound that rises and falls as speech does."""

import email
import io
import json
import math
import struct
import threading
import wave
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RATE = 16000


def syllables(seconds, pitch=400):
    """Four to the second. Recordings of another pitch are not taken for copies."""
    one = (9000 * math.sin(2 * math.pi * pitch * i / RATE) * math.sin(math.pi * 4 * i / RATE) ** 2 for i in range(RATE))
    return struct.pack(f"<{RATE}h", *map(round, one)) * seconds


def silence(seconds):
    return bytes(2 * RATE * seconds)


def record(path, *stretches):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(stretches))
    return path


def said(*texts, language="english", **figures):
    """An answer with a segment for each text, two seconds apart."""
    segments = [{"start": 2 * i + 0.5, "end": 2 * i + 2, "text": f" {text}"} | figures for i, text in enumerate(texts)]
    return 200, {"language": language, "text": " ".join(texts), "segments": segments}


class Handler(BaseHTTPRequestHandler):
    def version_string(self):
        return self.server.name

    def log_message(self, *args):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        form = email.message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + body)
        fields = {part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
                  for part in form.get_payload()}
        with wave.open(io.BytesIO(fields.pop("file"))) as sound:
            seconds = sound.getnframes() / sound.getframerate()
        self.server.requests.append({name: value.decode() for name, value in fields.items()}
                                    | {"seconds": seconds, "path": self.path, "key": self.headers["Authorization"]})
        answer = self.server.answers.pop(0)
        status, content = answer() if callable(answer) else answer
        self.send_response(status)
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())


class SpeechServer(ThreadingHTTPServer):
    """Gives its `answers` in turn: each a status and content, or a function that returns them.
    It refuses connections until it is started."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.name, self.answers, self.requests = "stand-in", [], []
        self.released = threading.Event()
        self.is_started = False

    def handle_error(self, *args):
        """A client that was killed is no fault."""

    def start(self):
        self.server_activate()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        self.is_started = True

    def held(self, answer):
        """An answer that comes only once `released` is set."""
        return lambda: self.released.wait() and answer

    def __exit__(self, *args):
        self.released.set()
        if self.is_started:
            self.shutdown()
        self.server_close()
