"""The HTTP front: tokens, the request log, faults, and git's smart protocol."""

import base64
import contextlib
import gzip
import json
import re
import socket
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.fake_github import graph, rest
from tests.fake_github.faults import Request, failure
from tests.fake_github.state import Rejected


class Server(ThreadingHTTPServer):
    def __init__(self, hub):
        super().__init__(("127.0.0.1", 0), Handler)
        self.hub, self.lock, self.crashes = hub, threading.Lock(), []

    def start(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def stop(self):
        # Shutting the socket wakes the loop, which would otherwise finish its poll.
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        self.shutdown()
        self.server_close()
        assert not self.crashes, "\n".join(self.crashes)

    def handle_error(self, *_):
        try:
            raise
        except ConnectionError:
            pass
        except Exception:
            self.crashes.append(traceback.format_exc())


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def serve(self):
        hub = self.server.hub
        request, answer = self._route(hub, self._body())
        request.token = hub.tokens.get(self._secret())
        if request.token and request.token.killed:
            return self._fail(request, "drop")
        with self.server.lock:
            hub.requests.append(request)
            faults = [fault for fault in hub.faults if fault.strikes(request)]
        if self._suffers(request, [fault for fault in faults if not fault.after]):
            return None
        reply = self._answer(request, answer)
        if self._suffers(request, [fault for fault in faults if fault.after]):
            return None
        return self._send(request, *reply)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve

    def _route(self, hub, data):
        url = hub.url + self.path
        if re.fullmatch(rf"/{hub.repository}(\.git)?/(info/refs\?service=)?git-upload-pack", self.path):
            return Request("git", self.command, url), lambda _, request: self._git(request, data)
        request = Request(
            "unknown", self.command, url, self.command != "GET", body=json.loads(data or "null")
        )
        route = graph.route if (self.command, url) == ("POST", hub.graphql_url) else rest.route
        return request, route(hub, request)

    def _answer(self, request, answer):
        if request.token is None:
            return 401, {"message": "Bad credentials"}, {"WWW-Authenticate": 'Basic realm="GitHub"'}
        try:
            with self.server.lock:
                return answer(self.server.hub, request)
        except Rejected as rejected:
            return rejected.status, rejected.body, {}

    def _git(self, request, data):
        request.token.need("contents", "read")
        posted = self.command == "POST"
        reply = self.server.hub.store.upload_pack(
            self.headers.get("Git-Protocol", ""), data if posted else None
        )
        kind = "result" if posted else "advertisement"
        return 200, reply, {"Content-Type": f"application/x-git-upload-pack-{kind}"}

    def _secret(self):
        scheme, _, value = self.headers.get("Authorization", "").partition(" ")
        if "git-upload-pack" in self.path:
            return base64.b64decode(value).decode().partition(":")[2] if scheme.lower() == "basic" else None
        return value if scheme.lower() in ("token", "bearer") else None

    def _body(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Transfer-Encoding") == "chunked":
            while size := int(self.rfile.readline(), 16):
                data += self.rfile.read(size + 2)[:-2]
            self.rfile.readline()
        return gzip.decompress(data) if self.headers.get("Content-Encoding") == "gzip" else data

    def _suffers(self, request, faults):
        for fault in faults:
            if not callable(fault.how):
                self._fail(request, fault.how)
                return True
            fault.how()
        return False

    def _fail(self, request, how):
        if how not in ("drop", "timeout", "kill"):
            self._send(request, *failure(how))
            return
        self.close_connection = True
        if how == "timeout":
            self.rfile.read()
        if how == "kill":
            request.token.killed = True
            if request.token.process:
                request.token.process.kill()

    def _send(self, request, status, body, headers):
        raw = isinstance(body, bytes)
        data = body if raw else json.dumps(body).encode()
        request.status, request.reply, request.size = status, None if raw else body, len(data)
        self.send_response(status)
        defaults = {"Content-Type": "application/json; charset=utf-8", "Content-Length": str(len(data))}
        for name, value in (defaults | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)
