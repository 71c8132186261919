"""The Bot API's methods, over the chats and the queue of updates that they act on."""

import re
import threading
import time
from collections import Counter, defaultdict
from itertools import count
from urllib.parse import urlsplit

from tests.telegram.fake_api import rules
from tests.telegram.fake_api.people import BOT, chat_json, member_json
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
        self.admins, self.anonymous_admins = set(), set()
        """Pairs of a chat and a user."""
        self.admin_in = set()
        """The groups in which the bot is an admin."""
        self.privacy_mode = True
        self.another_bot_posted = set()
        """The groups in which this bot was not the last to post."""
        self.direct_chats = set()
        """Channels' chats of direct messages."""
        self.files = {}
        self.local_folder = None
        """Where files are put, as by a self-hosted server with --local."""
        self.menus = {}
        """By scope: its type, or its chat's id."""
        self.profile = {"description": "", "short_description": "", "menu_button": {"type": "commands"}}
        self.inline_messages = defaultdict(list)
        """Each version of each inline or guest message, by its id."""
        self.allowed_updates = None
        self.queries = {}
        """The answer to each callback or inline query, by id; None while there is none."""
        self.inline_cache = {}
        self.webhook = None
        self.flood_control_from = None
        self._sent = Counter()
        self._prompts = set()
        self._poller = None

    @property
    def menu(self):
        return self.menus.get("default", {})

    def push(self, **update):
        """Queue an update, if the bot may have it. Passing one again, with its `update_id`, redelivers it."""
        with self.lock:
            update = {"update_id": next(self.update_ids)} | update
            message = update.get("message") or update.get("edited_message")
            is_unwanted = self.allowed_updates and not update.keys() & set(self.allowed_updates)
            if is_unwanted or (message and self._is_hidden(message)):
                return update
            self.unconfirmed.append(update)
            self.arrived.notify_all()
        return update

    def _is_hidden(self, message):
        """Privacy mode: in a group, only commands and replies meant for the bot, and service messages."""
        chat = message["chat"]["id"]
        if chat > 0 or not self.privacy_mode or chat in self.admin_in | self.direct_chats:
            return False
        if not message.keys() & {"text", "rich_message", "document", "photo", "voice"}:
            return False
        if command := re.match(r"/\w+(?:@(\w+))?", message.get("text") or message.get("caption", "")):
            return command[1].lower() != BOT["username"] if command[1] else chat in self.another_bot_posted
        return BOT not in (message.get("reply_to_message", {}).get("from"), message.get("via_bot"))

    def api_getme(self):
        modes = ("can_join_groups", "supports_inline_queries", "supports_guest_queries")
        return BOT | dict.fromkeys(modes, True) | {"can_read_all_group_messages": not self.privacy_mode}

    def api_getwebhookinfo(self):
        url = self.webhook[0] if self.webhook else ""
        return {"url": url, "has_custom_certificate": False, "pending_update_count": len(self.unconfirmed)}

    def api_getupdates(self, offset=None, limit=100, timeout=0, allowed_updates=None):
        if self.webhook:
            raise RefusedError(409, "Conflict: can't use getUpdates method while webhook is active")
        self.allowed_updates = allowed_updates or self.allowed_updates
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
        self.webhook, self.allowed_updates = (url, secret_token), allowed_updates or self.allowed_updates
        self.arrived.notify_all()
        return True

    def api_deletewebhook(self, drop_pending_updates=False):
        self.webhook = None
        if drop_pending_updates:
            self.unconfirmed.clear()
        return True

    def api_setmycommands(self, commands, scope=None):
        self.menus[scope.get("chat_id", scope["type"]) if scope else "default"] = rules.menu(commands)
        return True

    def api_getmycommands(self):
        return [{"command": name, "description": text} for name, text in self.menu.items()]

    def api_getmydescription(self):
        return {"description": self.profile["description"]}

    def api_setmydescription(self, description=""):
        require(len(description) <= 512, "BOT_DESC_INVALID")
        self.profile["description"] = description
        return True

    def api_getmyshortdescription(self):
        return {"short_description": self.profile["short_description"]}

    def api_setmyshortdescription(self, short_description=""):
        require(len(short_description) <= 120, "BOT_SHARETEXT_INVALID")
        self.profile["short_description"] = short_description
        return True

    def api_getchatmenubutton(self):
        return self.profile["menu_button"]

    def api_setchatmenubutton(self, menu_button):
        if menu_button["type"] == "web_app":
            require(menu_button["web_app"]["url"].startswith("https://"), "only HTTPS links are allowed")
        self.profile["menu_button"] = menu_button
        return True

    def api_sendrichmessage(self, rich_message, reply_markup=None, **place):
        return self._send(rules.rich_content(rich_message) | rules.markup(reply_markup), **place)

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
        self,
        text,
        chat_id=None,
        message_id=None,
        inline_message_id=None,
        entities=(),
        reply_markup=None,
        link_preview_options=None,
    ):
        if inline_message_id:
            versions, new = self.inline_messages[inline_message_id], rules.content(text, entities)
            require(versions, "MESSAGE_ID_INVALID")
            require(versions[-1] != new | rules.markup(reply_markup), "message is not modified")
            versions.append(new | rules.markup(reply_markup))
            return True
        self._reach(chat_id)
        old = self.chats[chat_id].get(message_id)
        require(old, "message to edit not found")
        require(old.keys() & {"text", "rich_message"}, "there is no text in the message to edit")
        require((chat_id, message_id) not in self._prompts, "message can't be edited")
        require(not reply_markup or "inline_keyboard" in reply_markup, "inline keyboard expected")
        kept = {
            key: value
            for key, value in old.items()
            if key not in ("entities", "reply_markup", "rich_message")
        }
        new = kept | rules.content(text, entities) | rules.markup(reply_markup)
        require(new != old, "message is not modified")
        return self._draw(new)

    def api_editmessagereplymarkup(self, chat_id, message_id, reply_markup):
        self._reach(chat_id)
        old = self.chats[chat_id].get(message_id)
        require(old, "message to edit not found")
        new = old | rules.markup(reply_markup)
        require(new != old, "message is not modified")
        return self._draw(new)

    def api_deletemessage(self, chat_id, message_id):
        require(self.chats[chat_id].pop(message_id, None), "message to delete not found")
        return True

    def api_sendchataction(self, chat_id, action, message_thread_id=None):
        self._reach(chat_id, message_thread_id)
        require(
            chat_id not in self.direct_chats, "chat actions can't be sent to channel direct messages chats"
        )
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

    def api_answerinlinequery(self, inline_query_id, results, cache_time=300, is_personal=False, button=None):
        rules.inline_results(results)
        require(not button or re.fullmatch(r"[\w-]{1,64}", button["start_parameter"]), "START_PARAM_INVALID")
        answer = {"results": results, "cache_time": cache_time, "is_personal": is_personal, "button": button}
        return self._answer(inline_query_id, answer)

    def api_answerguestquery(self, guest_query_id, result):
        rules.inline_results([result])
        self._answer(guest_query_id, result)
        return {"inline_message_id": self.send_inline(guest_query_id, result)}

    def send_inline(self, message_id, result):
        sent = result["input_message_content"]
        content = rules.content(sent["message_text"], sent.get("entities", ()))
        self.inline_messages[message_id].append(content | rules.markup(result.get("reply_markup")))
        return message_id

    def api_getchatmember(self, chat_id, user_id):
        """Only a bot that is an admin is told about the others."""
        require(chat_id in self.message_ids, "chat not found")
        if chat_id not in self.admin_in:
            return member_json(user_id, "member" if user_id == BOT["id"] else "left")
        is_anonymous = (chat_id, user_id) in self.anonymous_admins
        is_admin = is_anonymous or user_id == BOT["id"] or (chat_id, user_id) in self.admins
        return member_json(user_id, "administrator" if is_admin else "member", is_anonymous)

    def api_getchatadministrators(self, chat_id):
        sees_all = chat_id in self.admin_in
        admins = self.admins | self.anonymous_admins if sees_all else self.admins - self.anonymous_admins
        return [
            member_json(user, "administrator", (chat, user) in self.anonymous_admins)
            for chat, user in admins
            if chat == chat_id
        ]

    def api_getfile(self, file_id):
        require(file_id in self.files, "invalid file_id")
        if self.local_folder:
            path = self.local_folder / file_id
            path.write_bytes(self.files[file_id])
        else:
            path = f"documents/{file_id}"
            require(len(self.files[file_id]) <= MAX_DOWNLOAD, "file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": str(path)}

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

    def _send(
        self,
        content,
        chat_id,
        message_thread_id=None,
        direct_messages_topic_id=None,
        reply_parameters=None,
        disable_notification=False,
    ):
        self._reach(chat_id, message_thread_id)
        if chat_id in self.direct_chats:
            require(direct_messages_topic_id, "channel direct messages topic must be specified")
            content = content | {"direct_messages_topic": {"topic_id": direct_messages_topic_id}}
        self.another_bot_posted.discard(chat_id)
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
