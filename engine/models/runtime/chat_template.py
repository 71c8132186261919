"""A model's chat template: the text that it expects round each message.

The template is rendered with placeholders, so no message's content can steer it.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from engine.errors import UnavailableError
from engine.models.runtime.filenames import TEMPLATE, TOKENIZER_CONFIG

Role = Literal["system", "user", "assistant"]

_CONTENT, _DATE = "\ue000", "\ue001"
_TRAINING_MARKS = re.compile(r"(?<={%)(-?\s*)(end)?generation\b")
"""A block of Hugging Face's own, which shows its content as it is."""


class Message(NamedTuple):
    role: Role
    content: str


class ChatTemplate:
    """Thinking is off, and no date is given, since a prompt must be the same from day to day."""

    def __init__(self, folder: Path) -> None:
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        config = json.loads((folder / TOKENIZER_CONFIG).read_bytes())
        self._tokens = {
            name: token["content"] if isinstance(token := config.get(name) or "", dict) else token
            for name in ("bos_token", "eos_token")
        }
        source = (folder / TEMPLATE).read_text("utf-8")
        source = _TRAINING_MARKS.sub(lambda found: found[1] + ("endif" if found[2] else "if true"), source)
        self._template = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        ).from_string(source)

    def frames(self, roles: Sequence[Role]) -> list[str]:
        """What stands before each message, and last what opens the assistant's answer."""
        from jinja2 import TemplateError

        try:
            text = self._template.render(
                messages=[{"role": role, "content": _CONTENT} for role in roles],
                add_generation_prompt=True,
                enable_thinking=False,
                strftime_now=lambda _: _DATE,
                **self._tokens,
            )
        except TemplateError as error:
            raise UnavailableError(f"The writer's chat template refuses our messages: {error}.") from error
        return re.sub(f"(?m)^.*{_DATE}.*\n", "", text).split(_CONTENT)
