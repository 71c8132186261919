-- Requests that plugins stored with `ctx.later`. Times are Unix seconds.
CREATE TABLE jobs (
    -- Never reused, so that a job cancelled while it runs cannot be taken for a newer one.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user TEXT NOT NULL,
    -- The user's display name when the job was stored.
    name TEXT NOT NULL,
    -- Where the reply goes.
    front TEXT NOT NULL,
    chat TEXT NOT NULL,
    thread INTEGER,
    private INTEGER NOT NULL,
    -- The plugin that stored it, and that plugin's name for it.
    plugin TEXT NOT NULL,
    key TEXT,
    command TEXT NOT NULL,
    request TEXT NOT NULL,
    due REAL NOT NULL,
    -- For a daily job, its time of day in `zone`.
    daily TEXT,
    zone TEXT NOT NULL,
    -- How many seconds before `due` it may run.
    ahead REAL NOT NULL,
    -- The queue it waits in: its command's until it has run, then '' until `reply` is delivered.
    lane TEXT AS (iif(reply IS NULL, command, '')),
    -- When that queue may take it.
    wake REAL NOT NULL,
    -- Runs that began and never ended.
    crashes INTEGER NOT NULL DEFAULT 0,
    reply TEXT,
    UNIQUE (user, chat, plugin, key)
) STRICT;
CREATE INDEX jobs_by_wake ON jobs (front, lane, wake, id, chat);
CREATE INDEX jobs_by_chat ON jobs (chat);
