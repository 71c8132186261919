"""What a user's messages ask for: a command, a follow-up to an answer, or nothing yet."""

from dataclasses import replace

from telegram import Message

from bot.contract.reply import Action, Button, Mark, Reply
from bot.contract.request import Request
from bot.contract.spec import CommandSpec
from bot.core.chat import follow, parse
from bot.core.registry import Registry
from bot.fronts.telegram.entities import shifted, to_marks
from bot.fronts.telegram.inbound.pastes import join
from bot.fronts.telegram.incoming import Attachment, Content
from bot.fronts.telegram.interaction import Interaction
from engine import File

NO_COMMAND = ""
OFFERS_IN_A_ROW = 3


def read(interaction: Interaction, replied: Content | None, registry: Registry) -> None:
    """Fill in the interaction's request from its parts and the message that they reply to."""
    content = join(interaction.parts)
    interaction.attachment = content.attachment or (interaction.attachment if interaction.base else None)
    file = _stand_in(content.attachment)
    if not (command := content.command):
        interaction.request = (
            follow(interaction.base, Action(), content.text, content.marks, file)
            if interaction.base
            else Request(command=NO_COMMAND, text=content.text, marks=content.marks, file=file)
        )
    elif command.name in registry:
        spec = registry[command.name].spec
        interaction.request = parse(
            spec, content.text[command.end :], shifted(content.marks, -command.end), file
        )
        if replied and not file:
            _borrow(interaction, spec, replied)
    else:
        interaction.request = Request(command=command.name)


def replied_to(message: Message) -> Content | None:
    """The message replied to, or the part of it that the user picked out."""
    if not message.reply_to_message:
        return None
    content = Content.of(message.reply_to_message)
    if (quote := message.quote) and quote.is_manual:
        return replace(
            content, text=quote.text, marks=to_marks(quote.text, quote.entities or ()), attachment=None
        )
    return content


def offer(request: Request, registry: Registry) -> Reply:
    """The answer to text or a file that came with no command: a button for each one that could take it."""
    file = request.file
    names = [
        spec.name
        for spec in registry.specs()
        if (file.suffix in spec.endings and (spec.files or spec.history) if file else _works_on_text(spec))
    ]
    if not (names and (file or request.text)):
        kind = f"{file.name[:100]}" if file else "that"
        return Reply(f"No command can read {kind}. Send text or a .txt file; /help lists the commands.")
    buttons = [Button(f"/{name}", command=name, replace=False) for name in names]
    return Reply(
        f"What shall I do with this {'file' if file else 'text'}?",
        buttons=[buttons[at : at + OFFERS_IN_A_ROW] for at in range(0, len(buttons), OFFERS_IN_A_ROW)],
    )


def pressed(request: Request, button: Button, registry: Registry) -> Request:
    if request.command != NO_COMMAND or button.command is None:
        return request.then(button)
    return parse(registry[button.command].spec, request.text, request.marks, request.file)


def _borrow(interaction: Interaction, spec: CommandSpec, replied: Content) -> None:
    """Take from the replied-to message what the command lacks."""
    request, file = interaction.request, _stand_in(replied.attachment)
    lacks_text = not request.text and _works_on_text(spec)
    taken: dict[str, str | File | list[Mark]] = {}
    if file and (lacks_text or (spec.files and not spec.long_text)):
        interaction.attachment, taken = replied.attachment, {"file": file}
    elif lacks_text:
        taken = {"text": replied.text, "marks": replied.marks}
    interaction.request = request.model_copy(update=taken)


def _works_on_text(spec: CommandSpec) -> bool:
    """As opposed to a command about the bot, whose text is a word such as a style's name."""
    if spec.history or spec.long_text:
        return spec.text != "none"
    return spec.text == "required" and not spec.files


def _stand_in(attachment: Attachment | None) -> File | None:
    return File(name=attachment.name, data=b"") if attachment else None
