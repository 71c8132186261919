"""Firefox over WebDriver BiDi, and WebKit over WebDriver. Playwright drives only its own builds."""

import json
import os
import re
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count

import httpx
from websockets.sync.client import connect

PATIENCE_SECONDS = 300
KEYS = {"\t": "\ue004", "\n": "\ue006", "←": "\ue012", "↓": "\ue015"}
"""WebDriver's code points for these keys."""


class Tab:
    """What is alike in both protocols."""

    def expect(self, expression, expected=True):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (value := self.evaluate(expression)) != expected:
            assert time.monotonic() < deadline, (expression, value)
            time.sleep(0.05)

    def type(self, text):
        keys = [KEYS.get(character, character) for character in text]
        self._act("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def click(self, selector, text=""):
        """With the mouse, on the first element in view that matches and whose text starts so."""
        found = f"""[...document.querySelectorAll({json.dumps(selector)})]
            .filter((each) => each.checkVisibility())
            .find((each) => each.textContent.trim().startsWith({json.dumps(text)}))"""
        self.expect(f"Boolean({found})")
        self.evaluate(f"{found}.scrollIntoView({{ block: 'center' }})")
        box = json.loads(self.evaluate(f"JSON.stringify({found}.getBoundingClientRect())"))
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        move = {"type": "pointerMove", "x": x, "y": y}
        self._act("pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])


class BidiTab(Tab):
    def __init__(self, connection):
        self._socket, self._ids = connection, count(1)
        self.errors = []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self):
        self._call("browsingContext.reload", context=self._context, wait="complete")

    def evaluate(self, expression):
        """The value of an expression that gives a string, number or boolean."""
        target = {"context": self._context}
        done = self._call("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"].get("value")

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._call("input.performActions", context=self._context, actions=[source])

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE_SECONDS)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextmanager
def firefox_tab(program, profile):
    profile.mkdir()
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, open_timeout=PATIENCE_SECONDS) as connection:
                yield BidiTab(connection)
        finally:
            process.terminate()


class ClassicTab(Tab):
    errors = ()
    """This protocol has no log."""

    def __init__(self, client):
        self._client, self._session = client, "/session"
        self._session += "/" + self._call("", capabilities={})["sessionId"]

    def goto(self, url):
        self._call("/url", url=url)

    def reload(self):
        self._call("/refresh")

    def evaluate(self, expression):
        return self._call("/execute/sync", script=f"return {expression}", args=[])

    def _act(self, kind, actions):
        self._call("/actions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def _call(self, path, **body):
        response = self._client.post(self._session + path, json=body)
        assert response.is_success, response.text
        return response.json()["value"]


@contextmanager
def webkit_tab(program, profile):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {"PATH": os.environ["PATH"], "HOME": str(profile), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    command = ["xvfb-run", "--auto-servernum", program, f"--port={port}"]
    with (
        subprocess.Popen(command, env=environment, start_new_session=True) as process,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_SECONDS, trust_env=False
        ) as client,
    ):
        try:
            while process.poll() is None:
                with suppress(httpx.ConnectError):
                    client.get("/status")
                    break
                time.sleep(0.1)
            yield ClassicTab(client)
        finally:
            os.killpg(process.pid, signal.SIGTERM)
