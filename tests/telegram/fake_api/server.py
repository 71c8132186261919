"""The fake's HTTP side: requests in, webhooks out, and faults in between."""

import email.policy
import http.client
import json
import re
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.telegram.fake_api.methods import Methods
from tests.telegram.fake_api.people import BOT, Person
from tests.telegram.fake_api.rules import RefusedError

TOKEN = f"{BOT['id']}:not-a-real-token-0123456789-abcdefgh"
STRINGS = {
    *("text", "action", "url", "secret_token", "file_id", "description", "short_description"),
    *("callback_query_id", "inline_query_id", "guest_query_id", "inline_message_id"),
}
"""Parameters that are not JSON."""


@dataclass
class Fault:
    method: str
    status: int | None
    times: int
    chat: int | None
    stall: float
    parameters: dict


class FakeTelegram(Methods):
    def __init__(self):
        super().__init__()
        self.token = TOKEN
        self.calls = []
        """Each request's method and parameters."""
        self.refused = []
        """The method and description of each refusal that was not an injected fault."""
        self.connections = 0
        """Those still open. At none, all that a killed client sent has been dealt with."""
        self.down = False
        self._faults = []
        self._closed = False
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        threading.Thread(target=self._deliver, daemon=True).start()
        return self

    def __exit__(self, *_):
        with self.lock:
            self._closed = self.down = True
            self.arrived.notify_all()
        self._server.shutdown()
        self._server.server_close()

    def person(self, user, **where):
        return Person(self, user, **where)

    def wait(self, condition, timeout=60):
        """The condition's value, once it is true. It is tried again after each call to the API."""
        with self.lock:
            value = self.changed.wait_for(condition, timeout)
        assert value, f"Timed out. Last calls: {self.calls[-3:]}. Refused: {self.refused[-3:]}"
        return value

    def called(self, method):
        return [parameters for name, parameters in self.calls if name == method]

    def fail(self, method, status=None, *, times=1, chat=None, stall=0, **parameters):
        """Answer with `status`, or else do the work and keep the answer back for `stall` seconds."""
        self._faults.append(fault := Fault(method, status, times, chat, stall, parameters))
        return fault

    @contextmanager
    def outage(self):
        """Hang up on every request."""
        self.down = True
        try:
            yield
        finally:
            self.down = False

    def respond(self, path, parameters):
        """The status and body, or None to hang up."""
        path = re.sub("^http://[^/]+", "", path)  # A request to a proxy has the whole address.
        owner, _, method = path.removeprefix("/file").removeprefix("/bot").partition("/")
        with self.lock:
            self.calls.append((method, parameters))
            self.changed.notify_all()
            if self.down:
                return None
            fault = self._take_fault(method, parameters.get("chat_id"))
            if fault and fault.status and fault.status >= 500:  # A proxy's page, which quotes the address.
                return fault.status, f"<html>Cannot reach {path}</html>".encode()
            if path.startswith("/file/") and self.local_folder:  # A self-hosted server serves no files.
                return 404, b'{"ok": false, "error_code": 404, "description": "Not Found"}'
            if path.startswith("/file/") and owner == self.token and not fault:
                return 200, self.files[method.rpartition("/")[2]]
            status, body = self._result(owner, method, parameters, fault)
            self.changed.notify_all()
        if fault:
            time.sleep(fault.stall)
        return None if self.down else (status, json.dumps(body).encode())

    def _result(self, token, method, parameters, fault):
        try:
            if token != self.token:
                raise RefusedError(401, "Unauthorized")
            if fault and fault.status:
                raise RefusedError(fault.status, http.HTTPStatus(fault.status).phrase, **fault.parameters)
            if not (handler := getattr(self, f"api_{method.lower()}", None)):
                raise RefusedError(404, "Not Found")
            try:
                return 200, {"ok": True, "result": handler(**parameters)}
            except (TypeError, KeyError) as error:
                raise RefusedError(400, f"Bad Request: {error!r}") from None
        except RefusedError as error:
            if not fault:
                self.refused.append((method, str(error)))
            body = {"ok": False, "error_code": error.status, "description": str(error)}
            return error.status, body | ({"parameters": error.parameters} if error.parameters else {})

    def _take_fault(self, method, chat):
        for fault in self._faults:
            if fault.times and fault.method == method and fault.chat in (None, chat):
                fault.times -= 1
                return fault
        return None

    def _deliver(self):
        while True:
            with self.lock:
                self.arrived.wait_for(lambda: self._closed or (self.webhook and self.unconfirmed))
                if self._closed:
                    return
                webhook, update = self.webhook, self.unconfirmed[0]
            if _post(*webhook, update):
                with self.lock:
                    self.unconfirmed.remove(update)
                    self.changed.notify_all()
            else:
                time.sleep(0.1)


def _post(url, secret, update):
    address = urlsplit(url)
    headers = {"Content-Type": "application/json", "X-Telegram-Bot-Api-Secret-Token": secret}
    connection = http.client.HTTPConnection(address.netloc, timeout=30)
    with suppress(OSError, http.client.HTTPException), closing(connection):
        connection.request("POST", address.path, json.dumps(update), headers)
        return connection.getresponse().status // 100 == 2
    return False


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    block_on_close = False

    def process_request(self, request, address):
        self._count(1)
        super().process_request(request, address)

    def shutdown_request(self, request):
        super().shutdown_request(request)
        self._count(-1)

    def _count(self, change):
        with self.api.lock:
            self.api.connections += change
            self.api.changed.notify_all()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        response = len(body) == length and self.server.api.respond(unquote(self.path), self._parameters(body))
        if response:
            status, content = response
            self.wfile.write(
                b"HTTP/1.1 %d -\r\nContent-Length: %d\r\n\r\n%b" % (status, len(content), content)
            )
        else:
            self.close_connection = True

    def do_GET(self):
        self.do_POST()

    def _parameters(self, body):
        kind = self.headers.get("Content-Type", "")
        if kind.startswith("application/json"):
            return json.loads(body)
        fields, files = dict(parse_qsl(body.decode())) if "urlencoded" in kind else {}, {}
        if kind.startswith("multipart/"):
            head = f"Content-Type: {kind}\r\n\r\n".encode()
            for part in email.message_from_bytes(head + body, policy=email.policy.HTTP).iter_parts():
                name, data = (
                    part.get_param("name", header="content-disposition"),
                    part.get_payload(decode=True),
                )
                if part.get_filename():
                    files[name] = (part.get_filename(), data)
                else:
                    fields[name] = data.decode()
        return {
            name: value if name in STRINGS else json.loads(value) for name, value in fields.items()
        } | files
