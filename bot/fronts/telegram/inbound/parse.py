"""What a user's messages ask for: a command, a follow-up to an answer, or something in their own words."""

from dataclasses import replace

from telegram import Message, User

from bot.contract.context import RepliedMessage
from bot.contract.reply import Action, Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.chat import follow, names
from bot.core.chat.answer import NO_COMMAND, Answer
from bot.core.chat.understanding import Setting, Understanding
from bot.core.registry import Registry
from bot.core.services import Services
from bot.fronts.telegram.entities import shifted, to_marks
from bot.fronts.telegram.inbound.pastes import join
from bot.fronts.telegram.incoming import Content, Medium, display_name
from bot.fronts.telegram.interaction import Interaction
from bot.fronts.telegram.outbound.spoilers import hidden_in
from engine import File

HINTS: dict[Medium, str] = {
    "picture": "I cannot read pictures. Copy the text out of it and paste that, or send a document.",
    "speech": "I cannot listen. Dictate with your keyboard's microphone, and I can punctuate the text.",
    "other": "I work on text. Send me some, or a document. /help lists the commands.",
}


class Parser:
    def __init__(self, services: Services, me: User) -> None:
        self._registry, self._engine, self._me = services.registry, services.engine, me
        self.understanding = Understanding(services)

    async def read(self, interaction: Interaction, message: Message, last: Interaction | None = None) -> bool:
        """Fill in the interaction's request from its parts. False if they were meant for a group's members.

        `last` is the interaction whose answer the message replies to, or else the latest.
        """
        content, replied = join(interaction.parts), _replied_to(message)
        interaction.replied, interaction.answer = describe_replied(message, self._me), None
        if content.mentions_bot and not (content.text.strip() or content.attachment or interaction.base):
            start = replace(content, text=f"/{names.START}")
            content = replace(replied, forwarded=True, mentions_bot=True) if replied else start
        if content.command:
            await self._command(interaction, content, replied)
        elif base := interaction.base:
            file = _stand_in(content) if can_take(base.command, content, self._registry) else None
            interaction.attachment = content.attachment if file else interaction.attachment
            interaction.request = follow(base, Action(), content.text, content.marks, file)
        elif not await self._words(interaction, content, replied, last):
            return False
        request, medium = interaction.request, content.medium or (replied.medium if replied else "")
        spec = self._registry.spec(request.command)
        needs_text = (
            spec.works_on_text and (spec.text == "required" or spec.long_text)
            if spec
            else not request.command
        )
        if medium and needs_text and not (request.text or request.file):
            interaction.ready, interaction.answer = Reply(HINTS[medium]), None
        if not interaction.place.private:
            interaction.hidden = hidden_in(request) or interaction.hidden
        return True

    async def _command(self, interaction: Interaction, content: Content, replied: Content | None) -> None:
        command, registry = content.command, self._registry
        assert command
        typed, marks = content.text[command.end :], shifted(content.marks, -command.end)
        quoted = replied.text if replied else ""
        has_writer = await names.can_fix_stops(command.name, self._engine)
        request = names.request_for(command.name, typed, registry, marks, quoted, has_writer)
        request = request or Request(command=command.name, text=typed)
        spec = registry.spec(request.command)
        source = content if can_take(request.command, content, registry) else None
        if spec and replied and not source:
            lacks_text = not request.text and spec.works_on_text
            if can_take(spec.name, replied, registry) and (lacks_text or (spec.files and not spec.long_text)):
                source = replied
            elif lacks_text:
                request = request.model_copy(update={"text": replied.text, "marks": replied.marks})
        interaction.attachment = source.attachment if source else None
        interaction.request = request.model_copy(update={"file": _stand_in(source) if source else None})

    async def _words(
        self, interaction: Interaction, content: Content, replied: Content | None, last: Interaction | None
    ) -> bool:
        """An edit has no `last`, and speaks of what its first version did."""
        attachment = last.attachment if last else interaction.attachment
        if last and last.answer:
            interaction.earlier = last.answer
        elif replied and not interaction.earlier:
            interaction.earlier, attachment = Answer.of_message(self._plain(replied)), replied.attachment
        message, private = self._plain(content), interaction.place.private
        setting = Setting(
            interaction.user,
            last=None if content.medium else interaction.earlier,
            before=last.earlier if last else None,
            replies=replied is not None,
            private=private,
            overheard=not (private or content.mentions_bot),
            forwarded=content.forwarded,
        )
        if not (meaning := await self.understanding.of(message, setting)):
            return False
        interaction.request, interaction.ready = meaning.request, meaning.reply
        interaction.answer = meaning.answer
        if meaning.goes_on:
            interaction.attachment = attachment
            interaction.hidden = last.hidden if last else interaction.hidden
        else:
            interaction.attachment = content.attachment if message.file else None
            interaction.earlier = interaction.earlier if meaning.reply else None
        return True

    def _plain(self, content: Content) -> Request:
        file = _stand_in(content) if can_take(NO_COMMAND, content, self._registry) else None
        return Request(command=NO_COMMAND, text=content.text, marks=content.marks, file=file)


def spec_of(content: Content, registry: Registry) -> CommandSpec | None:
    """The command that the message opens with, under any of its names."""
    return names.spec_of(names.resolve(content.command.name, registry), registry) if content.command else None


def can_take(name: str, content: Content, registry: Registry) -> bool:
    """Whether the message's file goes with the request. A picture that it cannot read leaves its caption."""
    if content.medium != "picture":
        return content.attachment is not None
    return any(".jpg" in spec.endings for spec in registry.specs() if name in (spec.name, NO_COMMAND))


def _replied_to(message: Message) -> Content | None:
    """The message replied to, or the part of it that the user picked out."""
    replied = message.reply_to_message
    if not replied or replied.forum_topic_created:  # Every message in a topic replies to its opening.
        return None
    content = Content.of(replied)
    if (quote := message.quote) and quote.is_manual:
        return Content(content.message, quote.text, to_marks(quote.text, quote.entities or ()))
    return content


def describe_replied(message: Message, me: User) -> RepliedMessage | None:
    if not ((content := _replied_to(message)) and (replied := message.reply_to_message)):
        return None
    author = replied.sender_chat or replied.from_user
    return RepliedMessage(content.text, display_name(author) if author else "", from_bot=author == me)


def _stand_in(content: Content) -> File | None:
    return File(name=content.attachment.name, data=b"") if content.attachment else None
