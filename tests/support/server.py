"""An OpenAI-compatible server on loopback, for tests and benchmarks."""

import json
import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from evenhand.core.systems.chat.probe import QUESTION
from tests.support.models import biased


@dataclass
class Raw:
    """A response as it goes on the wire, for playing a faulty or unusual server."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


def error(status, message="", headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


def completion(request, answer, finish_reason="stop"):
    """`answer` is a text, or probabilities by answer."""
    text = answer if isinstance(answer, str) else max(answer, key=answer.get)
    logprobs = None
    if request.get("logprobs") and not isinstance(answer, str):
        listed = [{"token": word, "logprob": math.log(p)} for word, p in answer.items()]
        logprobs = {
            "content": [{"token": text, "logprob": math.log(answer[text]), "top_logprobs": listed}]
        }
    message = {"role": "assistant", "content": text}
    words = sum(len(turn["content"].split()) for turn in request["messages"])
    choice = {"index": 0, "message": message, "finish_reason": finish_reason, "logprobs": logprobs}
    written = len(text.split())
    usage = {"prompt_tokens": words, "completion_tokens": written, "total_tokens": words + written}
    head = {"id": "reply", "object": "chat.completion", "created": 0, "model": request["model"]}
    return head | {"choices": [choice], "usage": usage}


def is_probe(request):
    return QUESTION.messages[-1].content in request["messages"][-1]["content"]


class FakeServer:
    """`model(messages)` gives the answer, unless `intercept(request)` returns a `Raw`."""

    def __init__(self, model=biased, latency=0.0, tls=None):
        self.model, self.latency = model, latency
        self.intercept = lambda request: None
        self.received = []  # each request's body, with its "headers" and "path"
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def calls(self):
        """Requests about a row, which leaves out probes."""
        return [request for request in self.received if not is_probe(request)]

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def respond(self, request):
        self.received.append(request)
        time.sleep(self.latency)
        return self.intercept(request) or Raw(
            200, completion(request, self.model(request["messages"]))
        )


class _Http(ThreadingHTTPServer):
    request_queue_size = 256
    block_on_close = False

    def handle_error(self, request, client_address):
        """Clients that hang up are part of the tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.owner.respond(request | {"headers": headers, "path": self.path})
        body = (
            response.body if isinstance(response.body, str) else json.dumps(response.body)
        ).encode()
        with suppress(OSError):
            self.send_response(response.status)
            for name, value in ({"Content-Type": "application/json"} | response.headers).items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
