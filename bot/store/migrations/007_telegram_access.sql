-- The owner's decisions about a person or a group. It has no `user` column, so /forget lifts no ban.
CREATE TABLE telegram_access (
    id INTEGER PRIMARY KEY,
    allowed INTEGER NOT NULL DEFAULT 0,
    banned INTEGER NOT NULL DEFAULT 0,
    -- It has asked to be let in.
    asked INTEGER NOT NULL DEFAULT 0,
    -- A group in which the bot has introduced itself.
    greeted INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The access mode, if the owner has chosen one that the config does not imply.
CREATE TABLE telegram_access_mode (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    mode TEXT NOT NULL
) STRICT;

-- Who uses the bot and how much. `day` counts days since 1970, in UTC.
CREATE TABLE telegram_usage (
    user TEXT NOT NULL,
    day INTEGER NOT NULL,
    name TEXT NOT NULL,
    requests INTEGER NOT NULL,
    seconds REAL NOT NULL,
    PRIMARY KEY (user, day)
) STRICT, WITHOUT ROWID;

-- Anyone in a group may reply to some answers.
CREATE INDEX telegram_exchanges_by_answer ON telegram_exchanges (chat, answer);
