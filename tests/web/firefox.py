"""Debian's Firefox over WebDriver BiDi. Playwright drives only its own build."""

import json
import re
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

PATIENCE_SECONDS = 300
KEYS = {"\t": "\ue004", "\n": "\ue006", "←": "\ue012", "↓": "\ue015"}
"""WebDriver's code points for these keys."""


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, count(1)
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
        move = {"type": "pointerMove", "x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self._act("pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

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
            with connect(f"{address}/session", proxy=None, open_timeout=PATIENCE_SECONDS) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
