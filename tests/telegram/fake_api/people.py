"""Someone with a Telegram app, in one chat."""

import re
import time
from itertools import count

BOT = {"id": 424242, "is_bot": True, "first_name": "Frostline", "username": "frostline_bot"}
ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group"}

_query_ids = count(1)


def chat_json(chat):
    return {"id": chat, "type": "private" if chat > 0 else "group" if chat > -1000 else "supergroup"}


def buttons(message):
    return [button for row in message.get("reply_markup", {}).get("inline_keyboard", ()) for button in row]


class Person:
    def __init__(self, api, user, chat=None, topic=None, sender_chat=None):
        self.api, self.chat, self.topic, self.sender_chat = api, chat or user, topic, sender_chat
        self.user = {"id": user, "is_bot": False, "first_name": f"User {user}"}
        self._read = len(api.drawn[self.chat])
        api.topics[self.chat].add(topic)

    def message(self, text="", *, entities=(), document=None, reply_to=None, **fields):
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
        return _with_text(message, text, entities) | fields

    def say(self, text="", **fields):
        return self.api.push(message=self.message(text, **fields))["message"]

    def ask(self, text="", **fields):
        self.say(text, **fields)
        return self.read()

    def edit(self, message, text):
        self.api.push(edited_message=_with_text(message, text, ()) | {"edit_date": int(time.time())})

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
    names = ("caption", "caption_entities") if "document" in message else ("text", "entities")
    kept = {key: value for key, value in message.items() if key not in names}
    return kept | {name: value for name, value in zip(names, (text, list(entities)), strict=True) if value}
