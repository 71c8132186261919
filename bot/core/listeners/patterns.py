"""Listeners' patterns, matched under a time limit: backtracking must not stall the bot."""

import logging
import math
import time
from typing import TYPE_CHECKING

from bot.contract.command import PluginError
from bot.contract.spec import CommandSpec

if TYPE_CHECKING:
    import regex

log = logging.getLogger(__name__)

MAX_LOOP_SECONDS = 0.005
"""Processor time for one search on the event loop."""
MAX_THREAD_SECONDS = 0.25
"""Processor time for one search on a thread. Past it, the message counts as not matching."""
MAX_COMPILE_SECONDS = 1.0
DEMOTION_SECONDS = 300.0
"""How long a pattern that ran out of time is kept off the event loop."""

Groups = dict[str, str]
"""What the named groups captured."""


def compile_patterns(spec: CommandSpec) -> list["regex.Pattern[str]"]:
    """With `regex`, which reads `re`'s syntax but can time out and release the GIL."""
    if not spec.patterns:
        return []
    import regex

    try:
        return [regex.compile(pattern) for pattern in spec.patterns]
    except regex.error as error:
        raise PluginError(f"The pattern of {spec.name} is not a regular expression: {error}.") from None


def vet_patterns(spec: CommandSpec) -> None:
    """For a plugin's own process, which can be killed: refuse what would stall the bot's compiler."""
    started = time.thread_time()
    compile_patterns(spec)
    if time.thread_time() - started > MAX_COMPILE_SECONDS:
        raise PluginError(f"The pattern of {spec.name} is too large. Match less, and check the rest in code.")


class Matcher:
    """One listener's patterns."""

    def __init__(self, spec: CommandSpec) -> None:
        self.spec = spec
        self._patterns = compile_patterns(spec)
        self._demoted_until = self._logged_until = -math.inf

    def search_quickly(self, text: str) -> Groups | None:
        """For the event loop. Raises `TimeoutError` if only `search_slowly` can tell."""
        if time.monotonic() < self._demoted_until:
            raise TimeoutError
        try:
            return self._search(text, MAX_LOOP_SECONDS, release_gil=False)
        except TimeoutError:
            self._demoted_until = time.monotonic() + DEMOTION_SECONDS
            raise

    def search_slowly(self, text: str) -> Groups | None:
        """For a thread."""
        try:
            return self._search(text, MAX_THREAD_SECONDS, release_gil=True)
        except TimeoutError:
            self._demoted_until = time.monotonic() + DEMOTION_SECONDS
            if time.monotonic() > self._logged_until:
                self._logged_until = self._demoted_until
                log.error(
                    "The pattern of %s took over %g s on a message, which it therefore missed. "
                    "Look for a repeat inside a repeat.",
                    *(self.spec.name, MAX_THREAD_SECONDS),
                )
            return None

    def _search(self, text: str, seconds: float, *, release_gil: bool) -> Groups | None:
        for pattern in self._patterns:
            if found := pattern.search(text, timeout=seconds, concurrent=release_gil):
                return {name: value for name, value in found.groupdict().items() if value is not None}
        return None
