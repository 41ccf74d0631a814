"""A stand-in for an OpenAI-compatible server, on loopback."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    number: int
    path: str
    headers: dict
    body: dict
    at: float

    @property
    def fields(self):
        return json.loads(self.body["messages"][-1]["content"].split("\n")[0])

    @property
    def row(self):
        """Of a synthetic pool."""
        return int(re.search(r"row number (\d+)", self.fields["text"])[1])


@dataclass
class Raw:
    """A response other than a completion. By default the client is told to retry at once."""

    status: int
    body: str = '{"error": {"message": "It went wrong."}}'
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})


def completion(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return Raw(200, json.dumps({"object": "chat.completion", "choices": [choice]}))


class MockChat(ThreadingHTTPServer):
    """`reply` takes a `Call`, and gives the model's text or a `Raw`."""

    request_queue_size = 64

    def __init__(self, reply):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.calls, self.lock = reply, [], threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        with self.server.lock:
            call = Call(len(self.server.calls), self.path, headers, body, time.monotonic())
            self.server.calls.append(call)
        reply = self.server.reply(call)
        reply = reply if isinstance(reply, Raw) else completion(reply)
        with suppress(ConnectionError):  # the client may have been killed, or have given up
            self.send_response(reply.status)
            sent = {"Content-Type": "application/json", "Content-Length": len(reply.body.encode())} | reply.headers
            for name, value in sent.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body.encode())

    def log_message(self, *said):
        pass
