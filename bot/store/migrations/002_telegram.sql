-- Which updates have arrived. It names no user, so /forget cannot make a redelivered update look new.
CREATE TABLE telegram_seen (
    bot INTEGER NOT NULL,
    update_id INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (bot, update_id)
) STRICT, WITHOUT ROWID;

-- Updates that wait for an answer, in order of arrival. An answered one is deleted.
CREATE TABLE telegram_inbox (
    id INTEGER PRIMARY KEY,
    bot INTEGER NOT NULL,
    update_id INTEGER NOT NULL,
    at REAL NOT NULL,
    -- How often the process has died while this update, taken from the backlog, was running.
    deaths INTEGER NOT NULL DEFAULT 0,
    -- Filled in when the update is set aside. A user's updates are answered in order, so those that
    -- still wait when /forget runs were sent after it, and must stay.
    user TEXT,
    body TEXT NOT NULL,
    UNIQUE (bot, update_id)
) STRICT;

-- Recent requests and the messages that answered them, for buttons, follow-ups and edits.
CREATE TABLE telegram_exchanges (
    id INTEGER PRIMARY KEY,
    bot INTEGER NOT NULL,
    chat INTEGER NOT NULL,
    origin INTEGER NOT NULL,
    user TEXT NOT NULL,
    topic INTEGER,
    at REAL NOT NULL,
    failed INTEGER NOT NULL,
    -- The answer's last message of text, which carries its buttons.
    answer INTEGER,
    state TEXT NOT NULL,
    UNIQUE (bot, chat, origin)
) STRICT;
CREATE INDEX telegram_exchanges_by_user ON telegram_exchanges (user, chat);
