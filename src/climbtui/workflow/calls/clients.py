"""Sends requests through the official clients, on one background loop so that any can be cancelled."""

from __future__ import annotations

import asyncio
import importlib
import threading
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple, TypeVar

from climbtui.base.errors import CannotRun
from climbtui.workflow.calls.endpoints import Server

T = TypeVar("T")

_CONNECT_SECONDS = 10.0
_CLIENTS = {"openai": "AsyncOpenAI", "anthropic": "AsyncAnthropic"}
_PLAIN_HEADERS = ("host", "accept", "content-", "connection", "user-agent", "anthropic-version")

_starting = threading.Lock()


class Response(NamedTuple):
    status: int
    body: bytes
    headers: Mapping[str, str] = {}


class NoResponse(Exception):
    """The connection could not be made, or broke."""

    def __init__(self, cause: str, *, sent: bool) -> None:
        super().__init__(cause)
        self.sent = sent


def prepare(server: Server) -> Future[None]:
    """Import and make the server's client, which takes a second or two the first time."""

    async def make() -> None:
        try:
            _client(server)
        except Exception as error:  # an address, a proxy or a certificate file that it cannot use
            raise CannotRun(f"cannot make a client for {server.url}: {error}") from None

    return _start(make())


def post(server: Server, path: str, body: dict[str, Any]) -> Future[Response]:
    """Cancelling the future closes the connection, so that the server can stop work."""

    async def send() -> Response:
        library = importlib.import_module(server.api)
        try:
            return Response(200, await _client(server).post(path, body=body, cast_to=bytes))
        except library.APIStatusError as error:
            return Response(error.status_code, error.response.content, error.response.headers)
        except library.APIConnectionError as error:
            cause = error.__cause__ or error
            kind = type(cause).__name__
            raise NoResponse(str(cause) or kind, sent=not kind.startswith("Connect")) from None

    return _start(send())


@cache
def _client(server: Server) -> Any:
    async def keep_secrets_home(request: Any) -> None:
        """The clients add headers from this process's environment, meant for the provider alone."""
        if not server.home:
            for name in [name for name in request.headers if not name.startswith(_PLAIN_HEADERS)]:
                del request.headers[name]
            if server.key:
                request.headers["authorization"] = f"Bearer {server.key}"

    library = importlib.import_module(server.api)
    return getattr(library, _CLIENTS[server.api])(
        api_key=server.key or "none",  # given none, the client would look for one
        base_url=server.url,
        max_retries=0,
        timeout=library.Timeout(None, connect=_CONNECT_SECONDS),
        http_client=library.DefaultAsyncHttpxClient(
            follow_redirects=False, event_hooks={"request": [keep_secrets_home]}
        ),
    )


def _start(work: Coroutine[Any, Any, T]) -> Future[T]:
    with _starting:
        return asyncio.run_coroutine_threadsafe(work, _loop())


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    loop.set_default_executor(_DaemonThreads())
    threading.Thread(target=loop.run_forever, name="model calls", daemon=True).start()
    return loop


class _DaemonThreads(ThreadPoolExecutor):
    """Python waits for a pool's threads at exit, and a name look-up in one can hang."""

    def submit(self, work: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work(*args, **kwargs))
                except Exception as error:
                    future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return future
