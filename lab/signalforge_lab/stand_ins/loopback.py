"""An HTTP server on loopback that answers as it is told, and remembers what it was asked."""

import contextlib
import json
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


@dataclass(frozen=True)
class Answer:
    body: Any = b""
    """Bytes, text, or anything else as JSON."""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


class Loopback:
    def __init__(self, port: int = 0) -> None:
        self.routes: dict[str, Any] = {}
        """By path, or "*": an Answer, a body, or a function of the request that gives either."""
        self.requests: list[Request] = []
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def respond(self) -> None:
                url = urlsplit(self.path)
                headers = {name.lower(): value for name, value in self.headers.items()}
                sent = self.rfile.read(int(headers.get("content-length", 0)))
                given, body = answer(
                    Request(self.command, url.path, dict(parse_qsl(url.query)), headers, sent)
                )
                with contextlib.suppress(ConnectionError):
                    self.send_response(given.status)
                    as_json = (
                        {}
                        if isinstance(given.body, bytes | str)
                        else {"content-type": "application/json"}
                    )
                    for name, value in {
                        "content-length": str(len(body)),
                        **as_json,
                        **given.headers,
                    }.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

            do_GET = do_POST = respond

            def log_message(self, format: str, *args: Any) -> None:
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 512

        self._server = Server(("127.0.0.1", port), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def asked(self, path: str) -> list[Request]:
        return [request for request in self.requests if request.path == path]

    def _answer(self, request: Request) -> tuple[Answer, bytes]:
        self.requests.append(request)
        given = self.routes.get(request.path, self.routes.get("*", Answer(status=404)))
        given = given(request) if callable(given) else given
        answer = given if isinstance(given, Answer) else Answer(given)
        body = answer.body if isinstance(answer.body, bytes | str) else json.dumps(answer.body)
        return answer, body.encode() if isinstance(body, str) else body


def in_turn(*answers: Any) -> Callable[[Request], Any]:
    """A route that gives these answers in order, and the last of them from then on."""
    waiting = list(answers)

    def route(request: Request) -> Any:
        answer = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return answer(request) if callable(answer) else answer

    return route
