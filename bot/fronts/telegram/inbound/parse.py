"""What a user's messages ask for: a command, a follow-up to an answer, or nothing yet."""

from dataclasses import replace

from telegram import Message, User

from bot.contract.context import RepliedMessage
from bot.contract.reply import Action, Button, Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.chat import follow, parse
from bot.core.chat.intent import understand
from bot.core.chat.names import START, Shortcut, request_for, resolve
from bot.core.chat.offers import offer, works_on_text
from bot.core.registry import Registry
from bot.fronts.telegram.entities import shifted, to_marks
from bot.fronts.telegram.inbound.pastes import join
from bot.fronts.telegram.incoming import Content, Medium, display_name
from bot.fronts.telegram.interaction import Interaction
from engine import File

NO_COMMAND = ""

HINTS: dict[Medium, str] = {
    "picture": "I cannot read pictures. Copy the text out of it and paste that, or send a document.",
    "speech": "I cannot listen. Dictate with your keyboard's microphone, and I can punctuate the text.",
    "other": "I work on text. Send me some, or a document. /help lists the commands.",
}


def read(interaction: Interaction, message: Message, me: User, registry: Registry) -> None:
    """Fill in the interaction's request from its parts, and from what `message` replies to."""
    content, replied = join(interaction.parts), _replied_to(message)
    interaction.replied = describe_replied(message, me)
    if base := None if content.command else interaction.base:
        file = _stand_in(content) if can_take(base.command, content, registry) else None
        interaction.attachment = content.attachment if file else interaction.attachment
        interaction.request = follow(base, Action(), content.text, content.marks, file)
        return
    if content.mentions_bot and not (content.text.strip() or content.attachment):
        content = replace(replied, forwarded=True) if replied else replace(content, text=f"/{START}")
    request = _request(content, replied, registry)
    spec = registry[request.command].spec if request.command in registry else None
    source = content if can_take(request.command, content, registry) else None
    if spec and replied and not source:
        lacks_text = not request.text and works_on_text(spec)
        if can_take(spec.name, replied, registry) and (lacks_text or (spec.files and not spec.long_text)):
            source = replied
        elif lacks_text:
            request = request.model_copy(update={"text": replied.text, "marks": replied.marks})
    interaction.attachment = source.attachment if source else None
    interaction.request = request.model_copy(update={"file": _stand_in(source) if source else None})


def unasked(interaction: Interaction, registry: Registry) -> Reply:
    """The answer to a message that names no command."""
    request, medium = interaction.request, interaction.parts[0].medium if interaction.parts else ""
    return Reply(HINTS[medium]) if medium and not (request.text or request.file) else offer(request, registry)


def pressed(request: Request, button: Button, registry: Registry) -> Request:
    if request.command != NO_COMMAND or button.command is None:
        return request.then(button)
    asked = parse(registry[button.command].spec, request.text, request.marks, request.file)
    return Shortcut(button.command, button.options).apply(asked)


def spec_of(content: Content, registry: Registry) -> CommandSpec | None:
    """The command that the message opens with, under any of its names."""
    preset = resolve(content.command.name, registry) if content.command else None
    return preset.spec(registry) if preset else None


def _request(content: Content, replied: Content | None, registry: Registry) -> Request:
    if not (command := content.command):
        asked = None if content.forwarded else understand(content.text, content.marks, registry)
        return asked or Request(command=NO_COMMAND, text=content.text, marks=content.marks)
    typed, marks = content.text[command.end :], shifted(content.marks, -command.end)
    asked = request_for(command.name, typed, registry, marks, replied.text if replied else "")
    return asked or Request(command=command.name, text=typed)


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
