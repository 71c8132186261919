"""The composition root: builds the parts that an update passes through."""

from bot.fronts.telegram.elsewhere.inline import Inline
from bot.fronts.telegram.elsewhere.placeholders import Placeholders
from bot.fronts.telegram.inbound.answers import Answers
from bot.fronts.telegram.inbound.groups import Groups
from bot.fronts.telegram.inbound.handlers import Handlers
from bot.fronts.telegram.inbound.intake import Intake
from bot.fronts.telegram.inbound.runner import Runner
from bot.fronts.telegram.inbound.sender_queues import SenderQueues
from bot.fronts.telegram.owner.gate import AccessGate
from bot.fronts.telegram.services import TelegramServices
from bot.fronts.telegram.tasks import Tasks
from bot.fronts.telegram.unasked.courier import TelegramCourier
from bot.fronts.telegram.unasked.listening import TelegramListeners


def build(
    services: TelegramServices, queues: SenderQueues, background: Tasks
) -> tuple[Intake, TelegramCourier]:
    groups, gate = Groups(services), AccessGate(services)
    runner, courier = Runner(services, queues, groups, gate), TelegramCourier(services, groups)
    listeners = TelegramListeners(services, runner, courier)
    answers = Answers(
        services, queues, Handlers(services, runner.owner, groups, listeners, courier), runner, groups
    )
    placeholders = Placeholders(services, runner)
    inline = Inline(services.app, services.api, placeholders)
    intake = Intake(
        services, queues, answers, runner, gate, groups, listeners, inline, placeholders, background
    )
    return intake, courier
