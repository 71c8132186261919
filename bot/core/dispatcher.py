"""A request's one trip: check the limits, add the user's settings, run the command, record it."""

import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from pydantic_core import PydanticSerializationError, to_json

from bot.contract.reply import Action, Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.caller import Caller
from bot.core.chat import trailing_option
from bot.core.chat.offers import LINK, is_links
from bot.core.context.running import run_in_context
from bot.core.errors import CommandFailedError, UnconfirmedError
from bot.core.logs import traceback_without
from bot.core.policy import confirmation
from bot.core.policy.rate_limit import RateLimiter
from bot.core.registry import Runnable
from bot.core.services import Services
from bot.store import QuotaError, StoreError
from engine import File, FrostlineError, InputError, Progress, Work
from engine.errors import TooLargeError

log = logging.getLogger(__name__)

MAX_BYTES_PER_CHARACTER = 4


@dataclass(frozen=True, slots=True)
class Download:
    """The content of a request's file, which is fetched only once there is room for it."""

    size: int
    fetch: Callable[[], Awaitable[File]]


class Dispatcher:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._scheduler = services.scheduler
        self._rates = RateLimiter()
        self.observers: list[Callable[[str, str, float], None]] = []
        """Told each request's command, outcome ("ok" or the error's class) and seconds."""

    async def dispatch(
        self,
        request: Request,
        caller: Caller,
        *,
        exchange: str | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        download: Download | None = None,
    ) -> Reply:
        """Answer, or raise a `FrostlineError` whose message is fit for the user.

        Args:
            exchange: Names the history row. An edit, a redelivery or a button that replaces its
                reply passes the same name again, and so leaves one row.
            on_progress: Called on a worker thread.
            download: Stands for the data of `request.file`, whose name alone is read until then.
        """
        if caller.per_minute:
            self._rates.spend(caller.share or caller.user, caller.per_minute)
        await self._services.registry.expect(request.command)
        command = self._services.registry[request.command]
        started, outcome = time.perf_counter(), "ok"
        try:
            return await self._answer(command, request, caller, exchange, Work(on_progress), download)
        except BaseException as error:
            outcome = type(error).__name__
            raise
        finally:
            for observer in self.observers:
                observer(command.name, outcome, time.perf_counter() - started)

    async def _answer(
        self,
        command: Runnable,
        request: Request,
        caller: Caller,
        exchange: str | None,
        work: Work,
        download: Download | None,
    ) -> Reply:
        spec = command.spec
        if spec.private and not caller.private:
            raise InputError(f"Others would see the answer here. Send /{spec.name} in a private chat.")
        request, confirmed = confirmation.take_answer(request) if caller.chat else (request, None)
        if confirmed is False:
            return Reply(confirmation.DECLINED)
        if caller.chat:
            caller = replace(caller, can_confirm=not (confirmed or caller.scheduled))
        _check_shape(spec, request, caller, spec.plugin in self._services.registry.built_in)
        file_bytes = download.size if download else len(request.file.data) if request.file else 0
        async with self._scheduler.admitted(spec, caller, work, file_bytes):
            if download:
                request = request.model_copy(update={"file": await download.fetch()})
            file, request = request.file, self._read(spec, request)
            if caller.chat and spec.text == "required" and not (_has_input(request) or caller.inline):
                return Reply(spec.prompt, follow_up=Action(text=""))
            try:
                if spec.destructive and caller.can_confirm:
                    raise UnconfirmedError(confirmation.question_for(spec))
                reply = await self._scheduler.run(
                    spec, work, lambda: self._run(command, request, caller, exchange)
                )
            except UnconfirmedError as question:
                if caller.chat:
                    return confirmation.as_reply(str(question))
                raise
        if confirmed:
            confirmation.withdraw_answer(reply)
        if caller.chat and (stray := trailing_option(spec, request.text)):
            reply.note = f"{reply.note} {stray} was read as text. Put options before the text.".strip()
        if spec.history and caller.history:
            try:
                as_sent = request.model_copy(update={"file": file})
                await self._services.users.record(caller.user, exchange, as_sent, reply)
            except (StoreError, QuotaError) as error:
                if isinstance(error, StoreError):
                    log.error("History was not saved. %s", error)
                reply.note = f"{reply.note} This answer is not in your history. {error}".strip()
        return reply

    def _read(self, spec: CommandSpec, request: Request) -> Request:
        """Read a text file for a command that takes only text. Refuse what is too large or unreadable."""
        limit = self._services.config.limits.max_characters
        if request.file and not spec.files:
            if len(request.file.data) > MAX_BYTES_PER_CHARACTER * (limit + 1):  # Too long to decode here.
                raise TooLargeError(f"The file is over the limit of {limit:,} characters. Split it up.")
            request = Request(command=request.command, text=request.file.text(), options=request.options)
        if len(request.text) > limit:
            raise TooLargeError(
                f"The text has {len(request.text):,} characters, and the limit is {limit:,}. Split it up."
            )
        try:
            size = len(to_json([request.text, request.options]))
        except (PydanticSerializationError, ValueError):
            raise InputError("The request is not valid Unicode text. Send it as UTF-8.") from None
        if size > 8 * limit:
            raise TooLargeError(f"The options are too long: the limit is {limit:,} characters.")
        return request

    def _run(self, command: Runnable, request: Request, caller: Caller, exchange: str | None) -> Reply:
        try:
            return run_in_context(self._services, command, request, caller, exchange or caller.cause)
        except FrostlineError:
            raise
        except Exception as error:
            log.error("/%s failed\n%s", command.name, traceback_without(_words_of(request), error))
            raise CommandFailedError(f"/{command.name} failed. The operator's log has the details.") from None


def _check_shape(spec: CommandSpec, request: Request, caller: Caller, is_built_in: bool) -> None:
    """Refuse text or a kind of file that the command does not take, before anything is downloaded."""
    # Such words were meant to narrow it, as in `/forget letters` or `/history 2`.
    if spec.text == "none" and request.text.strip() and (spec.destructive or spec.options):
        raise InputError(f"/{spec.name} takes no text, so nothing was done. See `/help {spec.name}`.")
    if caller.chat and is_built_in and spec.works_on_text and not request.file and is_links(request.text):
        raise InputError(LINK)
    if file := request.file:
        if file.suffix not in spec.endings:
            kinds = f"{', '.join(filter(None, spec.endings))} files" if spec.endings else "no file"
            raise InputError(f"/{spec.name} takes {kinds}, so it cannot read {file.name[:100]}.")
        # In a chat, words beside a file are its caption.
        if request.text.strip() and (spec.long_text or not spec.files) and not caller.chat:
            raise InputError(f"Give /{spec.name} either text or a file, not both.")


def _has_input(request: Request) -> bool:
    return bool(request.text.strip() or request.file)


def _words_of(request: Request) -> str:
    file = (request.file.name, request.file.data.decode(errors="replace")) if request.file else ()
    return " ".join([request.text, *map(str, request.options.values()), *file])
