"""`@command` and `@listen`: a function's signature becomes its options, schema and help on every front."""

import inspect
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from types import ModuleType
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from bot.contract.context import Context, PluginSettings
from bot.contract.reply import Reply
from bot.contract.request import Request
from bot.contract.spec import DEFAULT_DEADLINE, Ability, Category, CommandSpec, Declaration, Schema, Shortcuts
from bot.contract.validation import explain
from engine import FrostlineError, InputError

Handler = Callable[..., Reply | Awaitable[Reply | None] | None]
Examples = Mapping[str, str | re.Pattern[str] | None]
H = TypeVar("H", bound=Handler)

NAME = re.compile(r"[a-z0-9_]{1,32}")
"""What Telegram accepts in its command menu."""
MAX_SHORTCUTS = 3
MAX_PHRASES = 12
RESERVED_OPTIONS = frozenset({"command", "help", "json", "output"})


class PluginError(FrostlineError):
    """A plugin is written or configured wrongly."""


def command(
    name: str | None = None,
    *,
    examples: Examples | None = None,
    category: Category = "writing",
    prompt: str = "",
    files: Sequence[str] = (),
    deadline: float = DEFAULT_DEADLINE,
    long_text: bool = False,
    private: bool = False,
    history: bool = True,
    inline: bool = False,
    destructive: bool = False,
    shortcuts: Shortcuts | None = None,
    phrases: Sequence[str] = (),
    help_options: Sequence[str] | None = None,
    needs: Ability | None = None,
) -> Callable[[H], H]:
    """Declare a function, sync or async, as a command.

    The parameter `text` gets the user's text and `file` an attached `File`. Parameters annotated with
    `Context` or a `PluginSettings` subclass are filled in. Every other parameter is an option.

    Args:
        name: The command's name; by default the function's.
        examples: What a user might type after the command, each with the exact reply, a compiled
            pattern to find in the reply, or None where any reply will do. They run as tests, and the first
            two appear in the help.
        category: Where menus list it. Only a "writing" command is offered for text that came with none.
        prompt: How a chat asks for the text when none was given.
        files: The endings, such as ".docx", that the `file` parameter takes. A command without that
            parameter gets a plain text file's content as its `text`.
        deadline: Seconds that one request may take, not counting the loading of models.
        long_text: The text may be an article, so a chat waits for the rest of a paste that it cut up.
        private: Refuse to answer where others would see the reply.
        history: Keep requests and replies in the user's history.
        inline: Answer Telegram's inline queries, with the text of each button as one result.
        destructive: It erases data for good, so the web page and MCP ask for confirmation.
        shortcuts: Buttons that a chat shows while the command runs, as in `{"Quick": {"depth": 1}}`. One
            cancels the request and runs it again with those options.
        phrases: A few ways to ask for it in words, such as "summarize this". A message that means the
            same as one of them reaches the command.
        help_options: The options that a person would type, which are all that a chat's help lists. By
            default it lists every one.
        needs: An ability without which no chat offers the command.
    """
    if not (name is None or isinstance(name, str)):
        raise PluginError("Write `@command()`, with the brackets.")
    if len(shortcuts or ()) > MAX_SHORTCUTS or not all(
        0 < len(label.encode()) <= 32 for label in shortcuts or ()
    ):
        raise PluginError(f"A command may have {MAX_SHORTCUTS} shortcuts, with labels of 1 to 32 bytes.")
    if category not in get_args(Category):
        raise PluginError(f"{category!r} is no category. Use one of: {', '.join(get_args(Category))}.")
    if needs not in (None, *get_args(Ability)):
        raise PluginError(f"{needs!r} is no ability. Use one of: {', '.join(get_args(Ability))}.")
    if isinstance(phrases, str) or len(phrases) > MAX_PHRASES:
        raise PluginError(f"Give `phrases` as a list of at most {MAX_PHRASES}.")

    def declare(function: H) -> H:
        called = name or function.__name__
        function.__dict__[_DECLARED] = Declaration(
            name=called,
            **_expectations(examples),
            category=category,
            prompt=prompt or f"Send the text for /{called}.",
            files=tuple(files),
            deadline=deadline,
            long_text=long_text,
            private=private,
            history=history,
            inline=inline,
            destructive=destructive,
            shortcuts=shortcuts or {},
            phrases=tuple(phrases),
            help_options=None if help_options is None else tuple(help_options),
            needs=needs,
        )
        return function

    return declare


def listen(
    pattern: str | re.Pattern[str],
    *,
    examples: Examples | None = None,
    deadline: float = DEFAULT_DEADLINE,
    private: bool = False,
) -> Callable[[H], H]:
    """Declare a function, sync or async, as a listener: it gets plain chat messages, and may return None.

    Its parameters are filled as a command's are, and a named group fills the option of that name.

    Args:
        pattern: A regular expression, searched for anywhere in the message. Stack `@listen` for several.
        examples: Whole messages, each with the reply, as for `@command`.
        deadline: Seconds that one message may take.
        private: Never listen in a group.
    """
    if not isinstance(pattern, str | re.Pattern):
        raise PluginError('Give `@listen` a pattern, as in `@listen(r"\\bcoffee\\b")`.')
    source = pattern if isinstance(pattern, str) else _source(pattern)

    def declare(function: H) -> H:
        declared = Declaration(
            name=function.__name__,
            **_expectations(examples),
            category="chat",
            prompt="",
            files=(),
            deadline=deadline,
            long_text=False,
            private=private,
            history=False,
            inline=False,
            destructive=False,
            patterns=(source,),
        )
        if inner := function.__dict__.get(_LISTENS):
            declared = replace(
                declared,
                patterns=(source, *inner.patterns),
                examples=declared.examples | inner.examples,
                example_patterns=declared.example_patterns | inner.example_patterns,
                private=private or inner.private,
            )
        function.__dict__[_LISTENS] = declared
        return function

    return declare


_DECLARED, _LISTENS = "frostline_command", "frostline_listener"
_FLAGS = {"a": re.ASCII, "i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}


def _expectations(examples: Examples | None) -> dict[str, Any]:
    """A `Declaration`'s two fields for these examples."""
    given = (examples or {}).items()
    return {
        "examples": {typed: reply if isinstance(reply, str) else None for typed, reply in given},
        "example_patterns": {
            typed: _source(reply) for typed, reply in given if isinstance(reply, re.Pattern)
        },
    }


def _source(pattern: re.Pattern[str]) -> str:
    """The pattern as text, with its flags inline, so that it can cross to another process."""
    flags = "".join(letter for letter, flag in _FLAGS.items() if pattern.flags & flag)
    return f"(?{flags}){pattern.pattern}" if flags else pattern.pattern


class Command:
    """A declared function, bound to its plugin's name and config section."""

    def __init__(
        self, function: Handler, plugin: str, config: Mapping[str, Any], *, listener: bool = False
    ) -> None:
        """A listener is a command called `plugin.function`, which no menu lists and nobody can type."""
        self._function = function
        self._declared: Declaration = getattr(function, _LISTENS if listener else _DECLARED)
        self._plugin = plugin
        self.name = f"{plugin}.{self._declared.name}" if listener else self._declared.name
        if not (listener or NAME.fullmatch(self.name)):
            raise PluginError(f"{self.name!r} cannot name a command: use 1 to 32 of a-z, 0-9 and _.")
        hints = get_type_hints(function, include_extras=True)
        self._reply_type: type[Reply] = hints["return"] if _is_a(hints.get("return"), Reply) else Reply
        self._contexts: list[str] = []
        self._settings: dict[str, PluginSettings] = {}
        self._fields: dict[str, Any] = {}
        for name, parameter in inspect.signature(function).parameters.items():
            hint = hints.get(name, str)
            if hint is Context:
                self._contexts.append(name)
            elif _is_a(hint, PluginSettings):
                self._settings[name] = _read_settings(hint, plugin, config)
            elif name in RESERVED_OPTIONS or parameter.kind not in _BY_NAME:
                raise PluginError(
                    f"/{self.name} cannot take `{parameter}`: give the option a plain new name."
                )
            else:
                self._fields[name] = (
                    hint,
                    ... if parameter.default is parameter.empty else parameter.default,
                )

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        config = ConfigDict(extra="forbid", allow_inf_nan=False, protected_namespaces=())
        return create_model(f"{self.name.title()}Request", __config__=config, **self._fields)

    @cached_property
    def spec(self) -> CommandSpec:
        summary, _, description = (inspect.getdoc(self._function) or f"Run {self.name}.").partition("\n")
        text = self._fields.get("text")
        return CommandSpec(
            **asdict(replace(self._declared, name=self.name)),
            plugin=self._plugin,
            summary=summary,
            description=description.strip(),
            text="none" if text is None else "required" if text[1] is ... else "optional",
            request_schema=self._arguments.model_json_schema(),
        )

    def reply_schema(self) -> Schema:
        """JSON Schema of `Reply.as_json()` for this command."""
        return self._reply_type.model_json_schema(mode="serialization")

    def run(self, request: Request, context: Context) -> Reply | None:
        """Validate the request against the signature and call the function, on this thread.

        Only a listener gives None.
        """
        given = dict(request.options)
        if "text" in self._fields and (request.text or self.spec.text == "required"):
            given["text"] = request.text
        if request.file:
            given["file"] = request.file
        try:
            arguments = self._arguments.model_validate(given)
        except ValidationError as error:
            raise InputError(explain(error, self.spec.options, "option")) from None
        reply = self._function(**vars(arguments), **self._settings, **dict.fromkeys(self._contexts, context))
        if inspect.iscoroutine(reply):
            import asyncio

            reply = asyncio.run(reply)
        if reply is None and self._declared.patterns:
            return None
        if not isinstance(reply, Reply):
            raise TypeError(f"/{self.name} returned {type(reply).__name__}; it must return a Reply")
        return reply


def commands_in(module: ModuleType, plugin: str, config: Mapping[str, Any]) -> list[Command]:
    """The commands and listeners that a plugin's module declares or imports."""
    functions = dict.fromkeys(value for value in vars(module).values() if inspect.isfunction(value))
    return [
        Command(function, plugin, config, listener=mark == _LISTENS)
        for function in functions
        for mark in (_DECLARED, _LISTENS)
        if hasattr(function, mark)
    ]


_BY_NAME = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


def _is_a(hint: object, base: type) -> bool:
    return isinstance(hint, type) and issubclass(hint, base)


def _read_settings(kind: type[PluginSettings], plugin: str, config: Mapping[str, Any]) -> PluginSettings:
    try:
        return kind.model_validate(config)
    except ValidationError as error:
        raise PluginError(f"In plugins.{plugin}: {explain(error, kind.model_fields, 'key')}") from None
