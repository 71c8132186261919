"""Someone with a Telegram app, in one chat."""

import re
import time
from itertools import count

BOT = {"id": 424242, "is_bot": True, "first_name": "Frostline", "username": "frostline_bot"}
ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group"}
ADMIN_RIGHTS = [
    *("can_be_edited", "can_manage_chat", "can_delete_messages", "can_manage_video_chats"),
    *("can_restrict_members", "can_promote_members", "can_change_info", "can_invite_users"),
    *("can_post_stories", "can_edit_stories", "can_delete_stories"),
]

_query_ids = count(1)


def chat_json(chat):
    return {"id": chat, "type": "private" if chat > 0 else "group" if chat > -1000 else "supergroup"}


def member_json(user, status, is_anonymous=False):
    member = {"status": status, "user": {"id": user, "is_bot": user == BOT["id"], "first_name": "Someone"}}
    if status == "administrator":
        return member | dict.fromkeys(ADMIN_RIGHTS, False) | {"is_anonymous": is_anonymous}
    return member | ({"until_date": 0} if status == "kicked" else {})


def buttons(message):
    return [button for row in message.get("reply_markup", {}).get("inline_keyboard", ()) for button in row]


class Person:
    def __init__(self, api, user, chat=None, topic=None, sender_chat=None):
        self.api, self.chat, self.topic, self.sender_chat = api, chat or user, topic, sender_chat
        self.user = {"id": user, "is_bot": False, "first_name": f"User {user}"}
        self._read = len(api.drawn[self.chat])
        api.topics[self.chat].add(topic)

    def message(self, text="", *, entities=(), document=None, photo=None, reply_to=None, **fields):
        """A message that the bot is not told of."""
        message = {
            "message_id": next(self.api.message_ids[self.chat]),
            "date": int(time.time()),
            "chat": chat_json(self.chat),
            "from": self.user,
        }
        if self.sender_chat:
            message |= {"from": ANONYMOUS_ADMIN, "sender_chat": chat_json(self.sender_chat)}
        if self.topic:
            opening = message | {"forum_topic_created": {"name": "A topic", "icon_color": 0}}
            message |= {"message_thread_id": self.topic, "is_topic_message": True}
            message["reply_to_message"] = opening
        if reply_to:
            message["reply_to_message"] = reply_to
            if self.chat < 0:  # Outside a topic this names a thread that nothing can be sent to.
                message.setdefault("message_thread_id", reply_to["message_id"])
        if document:
            message["document"] = self.api.upload(*document)
        if photo:
            message["photo"] = [self.api.upload("", photo) | {"width": 800, "height": 600}]
        if self.chat in self.api.direct_chats:
            message["direct_messages_topic"] = {"topic_id": self.user["id"], "user": self.user}
        return _with_text(message, text, entities) | fields

    def say(self, text="", **fields):
        return self.api.push(message=self.message(text, **fields))["message"]

    def ask(self, text="", **fields):
        self.say(text, **fields)
        return self.read()

    def edit(self, message, text):
        self.api.push(edited_message=_with_text(message, text, ()) | {"edit_date": int(time.time())})

    def set_bot_status(self, old, new):
        """Add the bot to this chat, promote it, or remove or block it."""
        before, after = (member_json(BOT["id"], status) for status in (old, new))
        (self.api.admin_in.add if new == "administrator" else self.api.admin_in.discard)(self.chat)
        message = self.message(new_chat_members=[BOT])
        change = {key: message[key] for key in ("chat", "from", "date")}
        self.api.push(my_chat_member=change | {"old_chat_member": before, "new_chat_member": after})
        if old in ("left", "kicked") and self.chat < 0:
            self.api.push(message=message)

    def read(self, timeout=60):
        """The next message that the bot sends or edits in this chat."""
        self.api.wait(lambda: len(self.api.drawn[self.chat]) > self._read, timeout)
        self._read += 1
        return self.api.drawn[self.chat][self._read - 1]

    def tap(self, message, label=None, *, data=None):
        """Press a button without waiting. Returns the query's id."""
        data = data or next(one["callback_data"] for one in buttons(message) if one["text"] == label)
        return self._query("callback_query", message=message, chat_instance="1", data=data)

    def press(self, message, label=None, *, data=None):
        """Press a button, and return the toast."""
        return self._answer(self.tap(message, label, data=data))["text"]

    def type(self, query, chat_type="group"):
        """Type `@bot query` without waiting. Returns the query's id."""
        return self._query("inline_query", query=query, offset="", chat_type=chat_type)

    def inline(self, query, chat_type="group"):
        """The texts offered for `@bot query`, served from Telegram's cache if the bot allowed that."""
        cache, user = self.api.inline_cache, self.user["id"]
        answer = cache.get((None, query)) or cache.get((user, query))
        answer = answer or self._answer(self.type(query, chat_type))
        if answer["cache_time"]:
            cache[user if answer["is_personal"] else None, query] = answer
        return [result["input_message_content"]["message_text"] for result in answer["results"]]

    def offered(self, query, chat_type="group"):
        """The whole answer to `@bot query`."""
        return self._answer(self.type(query, chat_type))

    def choose(self, query, *, feedback=True):
        """Send the first result for `@bot query`. Returns the message's id."""
        result = self.offered(query)["results"][0]
        message = self.api.send_inline(f"inline{next(_query_ids)}", result)
        chosen = {"result_id": result["id"], "from": self.user, "query": query}
        if feedback:  # The bot learns the message's id only if it has a keyboard.
            self.api.push(
                chosen_inline_result=chosen
                | ({"inline_message_id": message} if "reply_markup" in result else {})
            )
        return message

    def press_inline(self, message):
        """Press the one button of an inline or guest message, and return the toast."""
        data = buttons(self.api.inline_messages[message][-1])[0]["callback_data"]
        return self._answer(
            self._query("callback_query", inline_message_id=message, chat_instance="1", data=data)
        )["text"]

    def summon(self, text, **fields):
        """Mention the bot in a chat that it has not joined. Returns the id of its answer."""
        query = f"guest{next(_query_ids)}"
        self.api.queries[query] = None
        elsewhere = {"chat": chat_json(-1099), "guest_query_id": query}
        self.api.push(guest_message=self.message(text, **fields) | elsewhere)
        self._answer(query)
        return query

    def _query(self, kind, **fields):
        query = f"q{next(_query_ids)}"
        self.api.queries[query] = None
        self.api.push(**{kind: {"id": query, "from": self.user} | fields})
        return query

    def _answer(self, query):
        return self.api.wait(lambda: self.api.queries[query])


def _with_text(message, text, entities):
    if command := re.match(r"/\w+(@\w+)?", text, re.ASCII):
        entities = [{"type": "bot_command", "offset": 0, "length": command.end()}, *entities]
    names = (
        ("caption", "caption_entities") if message.keys() & {"document", "photo"} else ("text", "entities")
    )
    kept = {key: value for key, value in message.items() if key not in names}
    return kept | {name: value for name, value in zip(names, (text, list(entities)), strict=True) if value}
