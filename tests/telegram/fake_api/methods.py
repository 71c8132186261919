"""The Bot API's methods, over the chats and the queue of updates that they act on."""

import re
import threading
import time
from collections import Counter, defaultdict
from itertools import count
from urllib.parse import urlsplit

from tests.telegram.fake_api import rules
from tests.telegram.fake_api.people import BOT, chat_json
from tests.telegram.fake_api.rules import RefusedError, require

MAX_DOWNLOAD = 20 * 2**20
MAX_UPLOAD = 50 * 2**20


class Methods:
    """Each `api_*` method is called with `changed` held. An unknown parameter is a refusal."""

    def __init__(self):
        self.lock = threading.RLock()
        self.changed = threading.Condition(self.lock)
        self.arrived = threading.Condition(self.lock)
        self.unconfirmed = []
        self.update_ids = count(1000)
        self.message_ids = defaultdict(lambda: count(1))
        self.chats = defaultdict(dict)
        """The bot's messages as they stand now, by chat and id."""
        self.drawn = defaultdict(list)
        """Each message that the bot has sent or edited, by chat, oldest first."""
        self.draw_count = 0
        self.topics = defaultdict(set)
        self.migrated = {}
        self.blocked = set()
        self.anonymous_admins = set()
        self.files = {}
        self.menu = {}
        self.queries = {}
        """The answer to each callback or inline query, by id; None while there is none."""
        self.inline_cache = {}
        self.webhook = None
        self.flood_control_from = None
        self._sent = Counter()
        self._prompts = set()
        self._poller = None

    def push(self, **update):
        """Queue an update. Passing one again, with its `update_id`, redelivers it."""
        with self.lock:
            update = {"update_id": next(self.update_ids)} | update
            self.unconfirmed.append(update)
            self.arrived.notify_all()
        return update

    def api_getme(self):
        return BOT | {"can_read_all_group_messages": False, "supports_inline_queries": True}

    def api_getupdates(self, offset=None, limit=100, timeout=0, allowed_updates=None):
        if self.webhook:
            raise RefusedError(409, "Conflict: can't use getUpdates method while webhook is active")
        self._poller = me = object()
        self.arrived.notify_all()
        while offset and self.unconfirmed and self.unconfirmed[0]["update_id"] < offset:
            del self.unconfirmed[0]
        self.changed.notify_all()
        self.arrived.wait_for(lambda: self.unconfirmed or self._poller is not me, min(timeout, 1))
        if self._poller is not me:
            raise RefusedError(409, "Conflict: terminated by other getUpdates request")
        return self.unconfirmed[:limit]

    def api_setwebhook(self, url, secret_token="", allowed_updates=None):
        require(urlsplit(url).hostname == "127.0.0.1", "bad webhook: failed to resolve host")
        require(re.fullmatch(r"[A-Za-z0-9_-]{0,256}", secret_token), "secret token contains bad characters")
        self.webhook = (url, secret_token)
        self.arrived.notify_all()
        return True

    def api_deletewebhook(self, drop_pending_updates=False):
        self.webhook = None
        if drop_pending_updates:
            self.unconfirmed.clear()
        return True

    def api_setmycommands(self, commands):
        self.menu = rules.menu(commands)
        return True

    def api_sendmessage(self, text, entities=(), reply_markup=None, link_preview_options=None, **place):
        message = self._send(rules.content(text, entities) | rules.markup(reply_markup), **place)
        if reply_markup and reply_markup.get("force_reply"):
            self._prompts.add((place["chat_id"], message["message_id"]))
        return message

    def api_senddocument(self, document, **place):
        name, data = document
        require(data, "file must be non-empty")
        if len(data) > MAX_UPLOAD:
            raise RefusedError(413, "Request Entity Too Large")
        return self._send({"document": self.upload(name, data)}, **place)

    def api_sendphoto(self, photo, **place):
        rules.photo(photo[1])
        return self._send({"photo": [self.upload(*photo) | {"width": 1, "height": 1}]}, **place)

    def api_editmessagetext(
        self, chat_id, message_id, text, entities=(), reply_markup=None, link_preview_options=None
    ):
        self._reach(chat_id)
        old = self.chats[chat_id].get(message_id)
        require(old, "message to edit not found")
        require("text" in old, "there is no text in the message to edit")
        require((chat_id, message_id) not in self._prompts, "message can't be edited")
        require(not reply_markup or "inline_keyboard" in reply_markup, "inline keyboard expected")
        kept = {key: value for key, value in old.items() if key not in ("entities", "reply_markup")}
        new = kept | rules.content(text, entities) | rules.markup(reply_markup)
        require(new != old, "message is not modified")
        return self._draw(new)

    def api_deletemessage(self, chat_id, message_id):
        require(self.chats[chat_id].pop(message_id, None), "message to delete not found")
        return True

    def api_sendchataction(self, chat_id, action, message_thread_id=None):
        self._reach(chat_id, message_thread_id)
        require(action in ("typing", "upload_photo", "upload_document"), "wrong parameter action")
        return True

    def api_sendmessagedraft(self, chat_id, draft_id, text="", message_thread_id=None):
        self._reach(chat_id, message_thread_id)
        require(chat_id > 0, "TEXTDRAFT_PEER_INVALID")
        require(draft_id and len(text) <= 4096, "RANDOM_ID_INVALID")
        return True

    def api_answercallbackquery(self, callback_query_id, text=""):
        require(len(text) <= 200, "MESSAGE_TOO_LONG")
        return self._answer(callback_query_id, {"text": text})

    def api_answerinlinequery(self, inline_query_id, results, cache_time=300, is_personal=False):
        rules.inline_results(results)
        answer = {"results": results, "cache_time": cache_time, "is_personal": is_personal}
        return self._answer(inline_query_id, answer)

    def api_getchatmember(self, chat_id, user_id):
        require(chat_id in self.message_ids, "chat not found")
        if (chat_id, user_id) in self.anonymous_admins:
            return {"status": "administrator", "is_anonymous": True}
        return {"status": "member"}

    def api_getfile(self, file_id):
        require(file_id in self.files, "invalid file_id")
        require(len(self.files[file_id]) <= MAX_DOWNLOAD, "file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"documents/{file_id}"}

    def upload(self, name, data):
        file_id = f"file{len(self.files)}"
        self.files[file_id] = data
        return {"file_id": file_id, "file_unique_id": file_id, "file_name": name, "file_size": len(data)}

    def _answer(self, query, answer):
        is_open = query in self.queries and self.queries[query] is None
        require(is_open, "query is too old and response timeout expired or query ID is invalid")
        self.queries[query] = answer
        return True

    def _reach(self, chat, topic=None):
        if chat in self.migrated:
            problem = "Bad Request: group chat was upgraded to a supergroup chat"
            raise RefusedError(400, problem, migrate_to_chat_id=self.migrated[chat])
        if chat in self.blocked:
            raise RefusedError(403, "Forbidden: bot was blocked by the user")
        require(chat in self.message_ids, "chat not found")
        require(topic is None or topic in self.topics[chat], "message thread not found")

    def _send(self, content, chat_id, message_thread_id=None, reply_parameters=None):
        self._reach(chat_id, message_thread_id)
        if reply_parameters:  # Any quoted message may have been deleted meanwhile.
            require(reply_parameters.get("allow_sending_without_reply"), "message to be replied not found")
        message = {
            "message_id": next(self.message_ids[chat_id]),
            "date": int(time.time()),
            "chat": chat_json(chat_id),
            "from": BOT,
        }
        if message_thread_id:
            message |= {"message_thread_id": message_thread_id, "is_topic_message": True}
        return self._draw(message | content)

    def _draw(self, message):
        chat = message["chat"]["id"]
        if self.flood_control_from:
            self._count(chat)
        self.chats[chat][message["message_id"]] = message
        self.drawn[chat].append(message)
        self.draw_count += 1
        return message

    def _count(self, chat):
        """Telegram's budgets, summed since `flood_control_from`, as a busy machine bunches messages up."""
        elapsed = time.monotonic() - self.flood_control_from
        for key, most, seconds in [(None, 30, 1), (chat, 3, 3), *[(chat, 20, 60)] * (chat < 0)]:
            if self._sent[key] >= most * (1 + elapsed // seconds):
                raise RefusedError(429, "Too Many Requests: retry after 1", retry_after=1)
        self._sent.update([None, chat])
