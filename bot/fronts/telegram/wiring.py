"""The composition root: builds the parts that an update passes through."""

from telegram import User

from bot.core.app import App
from bot.core.policy.access import Access
from bot.fronts.telegram.client.api import Api
from bot.fronts.telegram.elsewhere.inline import Inline
from bot.fronts.telegram.elsewhere.placeholders import Placeholders
from bot.fronts.telegram.inbound.admission import Admission
from bot.fronts.telegram.inbound.answers import Answers
from bot.fronts.telegram.inbound.callers import Callers
from bot.fronts.telegram.inbound.cancelling import Cancelling
from bot.fronts.telegram.inbound.groups import Groups
from bot.fronts.telegram.inbound.handlers import Handlers
from bot.fronts.telegram.inbound.intake import Intake
from bot.fronts.telegram.inbound.quarantine import Quarantine
from bot.fronts.telegram.inbound.sender_queues import SenderQueues
from bot.fronts.telegram.outbound.refusals import Refusals
from bot.fronts.telegram.owner.commands import OwnerCommands
from bot.fronts.telegram.owner.gate import AccessGate
from bot.fronts.telegram.tasks import Tasks
from bot.fronts.telegram.unasked.courier import TelegramCourier
from bot.fronts.telegram.unasked.listening import TelegramListeners
from bot.store.telegram import TelegramStore


def build(
    app: App, api: Api, me: User, store: TelegramStore, queues: SenderQueues, background: Tasks
) -> tuple[Intake, TelegramCourier]:
    settings, access, refusals = app.config.telegram, Access(app.config, app.database), Refusals(api)
    groups = Groups(app, api, me, access)
    callers, courier = Callers(settings, me, groups), TelegramCourier(api, store, access, groups)
    listeners = TelegramListeners(app.listeners, api, me, callers, courier)
    admission = Admission(app, api, access, callers, Quarantine(store))
    cancelling = Cancelling(admission, queues, groups, refusals)
    gate = AccessGate(settings, api, access, store, refusals)
    owner = OwnerCommands(app, access, gate, cancelling.drop_all)
    answers = Answers(app.registry, api, store, access, admission, groups, owner, refusals)
    handlers = Handlers(app, me, store, access, answers, groups, listeners, refusals)
    placeholders = Placeholders(app.registry, api, me, admission, refusals)
    inline = Inline(app, api, placeholders)
    intake = Intake(
        settings,
        me,
        store,
        access,
        queues,
        handlers,
        gate,
        groups,
        listeners,
        cancelling,
        inline,
        placeholders,
        refusals,
        background,
    )
    return intake, courier
