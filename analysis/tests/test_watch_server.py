"""The server answers its own page on loopback, and nobody else; and the command around it."""

import contextlib
import http.client
import json
import re
import select
import signal
import socket
import socketserver
import struct
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

import harness
import pytest

import skerry
from skerry.watch import protocol
from skerry.watch.server import Server
from skerry.watch.session import Session

WORLD = json.dumps({"type": "world"})


@pytest.fixture
def server(sim, monkeypatch, tmp_path):
    page = tmp_path / "page"
    (page / "minds").mkdir(parents=True)
    for name in ("index.html", "minds/grid.js", "notes.txt", "../secret.js"):
        (page / name).write_text(name)
    monkeypatch.setattr(skerry.watch.server, "_PAGE", page)
    with Session(sim) as session, Server(session) as served:
        yield served


def fetch(port, path, body=None, **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as link:
        link.request("GET" if body is None else "POST", path, body, headers)
        response = link.getresponse()
        return response.status, response.read(), response.headers


def test_it_listens_only_on_loopback(server):
    def addresses():
        """These tables may repeat or skip a line while other sockets come and go."""
        tables = (table.read_text().splitlines()[1:] for table in Path("/proc/net").glob("tcp*"))
        listening = {row[1] for lines in tables for row in map(str.split, lines) if row[3] == "0A"}
        return {at for at in listening if at.endswith(f":{server.port:04X}")}

    assert harness.wait_until(addresses, "its socket") == {f"0100007F:{server.port:04X}"}


def test_it_serves_its_page_and_no_other_file(server):
    root = f"/{server.token}/"
    status, body, headers = fetch(server.port, root)
    assert (status, body) == (200, b"index.html")
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "javascript" in fetch(server.port, root + "minds/grid.js?1")[2]["Content-Type"]
    assert fetch(server.port, root[:-1])[2]["Location"] == root
    others = ["notes.txt", "../secret.js", "%2e%2e/secret.js", "minds/../../secret.js", "minds/"]
    for name in [*others, str(server.files["index.html"].parents[1] / "secret.js"), "api"]:
        assert fetch(server.port, root + name)[0] == 404


def test_it_needs_its_token(server):
    with Server(server.session) as other:
        assert len(other.token) >= 32
        for token in ("", other.token, server.token[:-1], server.token + "a", "%C3%A9"):
            for path, body in ((f"/{token}/", None), (f"/{token}/api", WORLD)):
                status, text, _ = fetch(server.port, path, body)
                assert status == 403
                assert server.token.encode() not in text


def test_it_refuses_other_hosts_and_origins(server):
    path, own = f"/{server.token}/api", f"127.0.0.1:{server.port}"
    assert fetch(server.port, path, WORLD, Origin=f"http://{own}")[0] == 200
    for host in ("site.example", f"localhost.site.example:{server.port}", "127.0.0.1.example", ""):
        assert fetch(server.port, path, WORLD, Host=host, Origin=f"http://{host}")[0] == 403
        assert fetch(server.port, f"/{server.token}/", Host=host)[0] == 403
    for origin in ("http://site.example", "null", "http://127.0.0.1:1", f"https://{own}"):
        assert fetch(server.port, path, WORLD, Origin=origin)[0] == 403


def test_it_works_through_a_tunnel_from_another_port(server):
    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", server.port)) as far:
                across = {self.request: far, far: self.request}
                while data := (ready := select.select(list(across), [], [])[0][0]).recv(65536):
                    across[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as tunnel:
        threading.Thread(target=tunnel.serve_forever, args=(0.01,)).start()
        port = tunnel.server_address[1]
        try:
            for host in (f"localhost:{port}", f"127.0.0.1:{port}"):
                headers = {"Host": host, "Origin": f"http://{host}"}
                body = fetch(port, f"/{server.token}/api", WORLD, **headers)[1]
                assert protocol.decode(body)[0]["tick"] == 20
        finally:
            tunnel.shutdown()


def test_bad_requests_and_closed_tabs_leave_it_serving_quietly(server, capsys):
    path = f"/{server.token}/api"
    for body in (b"{", b"\xff\xfe\xfd", b"[" * 100_000):
        assert fetch(server.port, path, body)[0] == 400
    assert "error" in protocol.decode(fetch(server.port, path, b"[1]")[1])[0]
    assert fetch(server.port, path, b"", **{"Content-Length": "-1"})[0] == 411
    assert fetch(server.port, path, b"", **{"Content-Length": "9" * 11})[0] == 413
    step = b'{"type": "frame", "tick": 99}'
    whole = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(step)}\r\n\r\n"
    threads = threading.active_count()
    for sent in (b"", whole.encode()[:30], whole.encode() + step[:5], whole.encode() + step):
        with socket.create_connection(("127.0.0.1", server.port)) as tab:
            tab.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            tab.sendall(sent)
    assert fetch(server.port, path, WORLD)[0] == 200
    harness.wait_until(lambda: threading.active_count() <= threads, "their threads to end")
    assert capsys.readouterr().err == ""


def test_the_command_serves_until_it_is_interrupted(grazers):
    words = ["watch", grazers.folder, "--tick", 905, "--island", "=1+1", "--no-browser"]
    with harness.start(*words, env={"SKERRY_PYTHON": sys.executable}) as command:
        try:
            url = urlsplit(re.search(r"http://\S+", command.stdout.readline())[0])
            assert "=1+1 is alone. It is exact up to tick 959" in command.stdout.readline()
            world = protocol.decode(fetch(url.port, url.path + "api", WORLD)[1])[0]
            assert (world["tick"], world["alone"]) == (905, 1)
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", url.port)) as link:
                endless = {"type": "clip", "ticks": 10**9, "every": 10**8}
                link.request("POST", url.path + "api", json.dumps(endless))
                command.send_signal(signal.SIGINT)
                assert command.wait(60) == 0
            assert command.stdout.read() == "Press Ctrl-C to stop.\nStopped watching.\n"
        finally:
            command.kill()


def test_the_command_explains_what_it_cannot_do(server, grazers, tmp_path, capsys):
    from skerry.__main__ import main

    (tmp_path / "bad.json").write_text('{"tiks": 1}')
    for words, message in [
        ([grazers.folder, "--port", server.port], f"port {server.port}: it is in use"),
        ([grazers.folder, "--port", 70000], "from 0 to 65535"),
        ([grazers.folder, "--tick", -1], "cannot be negative"),
        ([grazers.folder, "--island", 9], "9"),
        ([grazers.folder, "--every", 2], "--every is for a clip"),
        ([grazers.folder, "--clip", tmp_path / "a.png"], "ends in .gif or .mp4"),
        ([grazers.folder, "--clip", tmp_path / "no" / "a.gif"], "there is no folder"),
        ([tmp_path / "bad.json"], "tiks"),
    ]:
        assert main(["watch", *map(str, words)]) == 2
        assert message in capsys.readouterr().err
