-- Every table that holds a user's data names its owner in a column called `user`.
-- Erasing or renaming a user reaches all such tables.

CREATE TABLE styles (
    user TEXT PRIMARY KEY,
    style TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    user TEXT NOT NULL,
    -- What the front calls this exchange. Answering it again replaces the row.
    exchange TEXT,
    at REAL NOT NULL,
    command TEXT NOT NULL,
    text TEXT NOT NULL,
    options TEXT NOT NULL,
    reply TEXT NOT NULL
) STRICT;
CREATE INDEX history_by_user ON history (user);
CREATE INDEX history_by_time ON history (at);
CREATE UNIQUE INDEX history_by_exchange ON history (user, exchange) WHERE exchange IS NOT NULL;

CREATE TABLE plugin_storage (
    user TEXT NOT NULL,
    plugin TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (user, plugin, key)
) STRICT;
