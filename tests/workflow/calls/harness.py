"""A run to make calls in, and a scripted server on loopback that speaks both model APIs."""

import json
import os
import select
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from climbtui.base.processes import Processes
from climbtui.config.models import Model
from climbtui.records.summary import RunSummary
from climbtui.workflow.calls.call import Message
from climbtui.workflow.calls.models import ask_model
from climbtui.workflow.context import RunContext


class Run:
    def __init__(self, root, *, env=None, seconds=60, prices=None, task=None, attempt=1):
        self.folder, scratch = root / "checkout" / "app", root / "scratch"
        self.folder.mkdir(parents=True, exist_ok=True)
        scratch.mkdir(exist_ok=True)
        self.transcript = scratch / "transcript.json"
        env = {"PATH": os.environ["PATH"], "CLIMB_TRANSCRIPT": str(self.transcript), **(env or {})}
        self.processes = Processes(env, seconds, threading.Event())
        self.events = []
        self.context = RunContext(
            checkout=self.folder.parent,
            folder=self.folder,
            scratch=scratch,
            task=task or {"task": "2 + 3"},
            attempt=attempt,
            processes=self.processes,
            emit=self.events.append,
            ask_person=lambda question: None,
            prices=prices or {},
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.processes.__exit__(*error)

    def ask(self, model, prompt="Hello", **options):
        return ask_model(model, [Message("user", prompt)], self.context, **options)

    def stand_in(self, script):
        (self.folder / "model.yaml").write_text(script)
        return "scripted:model.yaml"

    def of(self, kind):
        return [event for event in self.events if event["kind"] == kind]

    @property
    def ledger(self):
        return self.of("engine:usage")

    @property
    def summary(self):
        return RunSummary(self.events)


class Say(NamedTuple):
    text: str
    cut: bool = False
    delay: float = 0
    usage: dict | None = None


class Status(NamedTuple):
    code: int
    message: str = "no"
    headers: dict = {}


class Raw(NamedTuple):
    body: bytes
    missing: int = 0  # bytes that are promised and never sent


HANG = "hang"


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict
    time: float


class MockServer(ThreadingHTTPServer):
    """Gives its `script` in order, then repeats the last entry. An entry may be a function of the body."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = [Say("ok")]
        self.requests = []
        self.lock = threading.Lock()
        self.hanging, self.hung_up, self.closing = (threading.Event() for _ in range(3))

    def base_url(self, api):
        return self.url + ("/v1" if api == "openai" else "")

    def model(self, api="openai", name="tiny", **fields):
        return Model(f"{api}:{name}", base_url=self.base_url(api), **fields)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        server = self.server
        with server.lock:
            server.requests.append(Request(self.path, headers, body, time.monotonic()))
            step = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        match step(body) if callable(step) else step:
            case Say() as say:
                time.sleep(say.delay)
                self._send(200, json.dumps(self._answer(say)).encode())
            case Status(code, message, extra):
                self._send(code, json.dumps({"error": {"message": message}}).encode(), extra)
            case Raw(data, missing):
                self._send(200, data, missing=missing)
            case _:
                server.hanging.set()
                while not server.closing.is_set():
                    if select.select([self.connection], [], [], 0.01)[0]:
                        server.hung_up.set()
                        break

    def _answer(self, say):
        if self.path == "/v1/messages":
            return {
                "content": [{"type": "text", "text": say.text}] if say.text else [],
                "stop_reason": "max_tokens" if say.cut else "end_turn",
                "usage": {"input_tokens": 600, "cache_read_input_tokens": 400, "output_tokens": 100},
            }
        usage = {
            "prompt_tokens": 1000,
            "prompt_tokens_details": {"cached_tokens": 400},
            "completion_tokens": 100,
        }
        choice = {"message": {"content": say.text or None}, "finish_reason": "length" if say.cut else "stop"}
        return {"choices": [choice], "usage": usage if say.usage is None else say.usage}

    def _send(self, code, data, extra=(), missing=0):
        with suppress(ConnectionError):
            self.send_response(code)
            headers = {
                "Content-Type": "application/json",
                "Content-Length": len(data) + missing,
                **dict(extra),
            }
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)
