"""Serves the page and a Session to a browser on this machine, or at the end of an SSH tunnel.

Every address starts with a secret token. Other sites' pages can reach a port on loopback too, by
their own name or by ours, so a request must also be for a loopback name and from our own origin.
"""

from __future__ import annotations

import errno
import json
import os
import re
import secrets
import socket
import socketserver
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

from skerry.errors import SkerryError
from skerry.watch.session import Session

_ADDRESS = "127.0.0.1"
# A tunnel may come in from any port.
_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_LARGEST_REQUEST = 8 << 20
_IDLE_SECONDS = 120
_PAGE = Path(__file__).parent / "page"
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_TYPES |= {".svg": "image/svg+xml"}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "media-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def check_port(port: int) -> None:
    with _taking(port):
        socket.create_server((_ADDRESS, port)).close()


@contextmanager
def _taking(port: int) -> Iterator[None]:
    if not 0 <= port <= 65535:
        raise SkerryError(f"a port is from 0 to 65535, not {port}")
    try:
        yield
    except OSError as error:
        why = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise SkerryError(
            f"cannot listen on port {port}: {why}; choose another, or leave out --port"
        ) from None


class Server(socketserver.ThreadingTCPServer):
    """Serves on a thread of its own within a `with` block. Port 0 is any that is free."""

    allow_reuse_address = daemon_threads = True
    block_on_close = False
    request_queue_size = 64

    def __init__(self, session: Session, port: int = 0) -> None:
        self.session, self.token = session, secrets.token_urlsafe(24)
        self.files = {
            path.relative_to(_PAGE).as_posix(): path
            for path in _PAGE.rglob("*")
            if path.suffix in _TYPES
        }
        # OpenMP keeps a team, and malloc a heap, for each thread that steps.
        self.worker = ThreadPoolExecutor(1)
        with _taking(port):
            super().__init__((_ADDRESS, port), _Handler)

    @property
    def port(self) -> int:
        return int(self.server_address[1])

    @property
    def url(self) -> str:
        return f"http://{_ADDRESS}:{self.port}/{self.token}/"

    def __enter__(self) -> Server:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()
        self.worker.shutdown(wait=False, cancel_futures=True)

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A tab may close at any moment.
        if not isinstance(sys.exc_info()[1], ConnectionError | TimeoutError | CancelledError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = _IDLE_SECONDS

    def do_GET(self) -> None:
        if (name := self._admitted()) is None:
            return
        if not name:
            self._send(HTTPStatus.FOUND, b"", "text/plain", Location=f"/{self.server.token}/")
        elif file := self.server.files.get(name[1:] or "index.html"):
            self._send(HTTPStatus.OK, file.read_bytes(), f"{_TYPES[file.suffix]}; charset=utf-8")
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        if (name := self._admitted()) is None:
            return
        length = self.headers.get("Content-Length", "")
        if name != "/api":
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        elif not re.fullmatch("[0-9]{1,12}", length) or "Transfer-Encoding" in self.headers:
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "a request needs its Content-Length")
        elif int(length) > _LARGEST_REQUEST:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "the request is too large")
        else:
            self._answer(self.rfile.read(int(length)))

    def _answer(self, body: bytes) -> None:
        try:
            request = json.loads(body)
        except (ValueError, RecursionError):
            self._refuse(HTTPStatus.BAD_REQUEST, "the request is not JSON")
            return
        try:
            reply = self.server.worker.submit(self.server.session.reply, request)
        except RuntimeError:
            self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, "the server has stopped")
            return
        self._send(HTTPStatus.OK, reply.result(), "application/octet-stream")

    def _admitted(self) -> str | None:
        """The path after the token; or None, once the request has been refused."""
        hosts = self.headers.get_all("Host", [])
        token, slash, name = self.path.partition("?")[0].removeprefix("/").partition("/")
        if len(hosts) != 1 or not _HOST.fullmatch(hosts[0]):
            why = "it answers only as localhost or 127.0.0.1"
        elif self.headers.get_all("Origin", []) not in ([], [f"http://{hosts[0]}"]):
            why = "it answers only its own page"
        elif not secrets.compare_digest(token.encode(), self.server.token.encode()):
            why = "open the whole address that `skerry watch` printed"
        else:
            return slash + name
        self._refuse(HTTPStatus.FORBIDDEN, why)
        return None

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        # What is left of the request must not be taken for the next.
        self._send(status, f"Skerry: {why}\n".encode(), "text/plain", Connection="close")

    def _send(self, status: HTTPStatus, body: bytes, media_type: str, **more: str) -> None:
        self.send_response_only(status)
        about = {"Content-Type": media_type, "Content-Length": str(len(body))}
        for name, value in (_HEADERS | about | more).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Paths hold the token, and come thirty times a second."""
