-- What the run of a stored update or job has done so far, so that a second run repeats none of it.
CREATE TABLE receipts (
    id INTEGER PRIMARY KEY,
    -- 'update:BOT:ID' or 'job:ID'.
    request TEXT NOT NULL,
    command TEXT NOT NULL,
    user TEXT NOT NULL,
    -- The write erased a value, which `calls` may still hold.
    erases INTEGER NOT NULL,
    -- Each call's name and result, as JSON: one write, and the reads that led to it. Or the reply.
    calls TEXT NOT NULL
) STRICT;
CREATE INDEX receipts_by_request ON receipts (request);
CREATE TRIGGER receipts_go_with_their_update AFTER DELETE ON telegram_inbox BEGIN
    DELETE FROM receipts WHERE request = 'update:' || OLD.bot || ':' || OLD.update_id;
END;
CREATE TRIGGER receipts_go_with_their_job AFTER DELETE ON jobs BEGIN
    DELETE FROM receipts WHERE request = 'job:' || OLD.id;
END;
CREATE TRIGGER receipts_go_with_their_run AFTER UPDATE OF reply ON jobs BEGIN
    DELETE FROM receipts WHERE request = 'job:' || OLD.id;
END;

-- The interaction that an update was found to belong to, if running it may erase the means of finding that.
ALTER TABLE telegram_inbox ADD COLUMN routed TEXT;

-- Since when the job has been waiting for its user, plugin or chat to come back.
ALTER TABLE jobs ADD COLUMN held REAL;

-- For a chat's value that is one member's contribution, that member. It goes when either of them is erased.
ALTER TABLE plugin_storage ADD COLUMN member TEXT;
CREATE INDEX plugin_storage_by_member ON plugin_storage (member) WHERE member IS NOT NULL;

-- Other people's exchanges that hold this user's words or name. They go when the user is erased.
CREATE TABLE quotes (
    user TEXT NOT NULL,
    exchange TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (user, exchange)
) STRICT, WITHOUT ROWID;
CREATE INDEX quotes_by_exchange ON quotes (exchange);
ALTER TABLE telegram_exchanges ADD COLUMN exchange TEXT;
UPDATE telegram_exchanges
    SET exchange = coalesce(json_extract(state, '$.row'), json_extract(state, '$.body.row'));

-- Hashes of what was erased, so that restoring an older backup can erase it again.
CREATE TABLE erasures (
    digest BLOB PRIMARY KEY,
    at REAL NOT NULL
) STRICT, WITHOUT ROWID;

-- Tells a database's backups from another's. It is empty for one that began before this table.
CREATE TABLE lineage (id TEXT NOT NULL) STRICT;
INSERT INTO lineage SELECT iif(user_version, '', hex(randomblob(16))) FROM pragma_user_version;

-- The config's lists when the owner chose the mode.
ALTER TABLE telegram_access_mode ADD COLUMN lists TEXT;

-- Groups that became supergroups.
CREATE TABLE telegram_moves (
    old INTEGER PRIMARY KEY,
    new INTEGER NOT NULL UNIQUE
) STRICT;

-- The lines of an unfinished /chain become their writers' contributions. A line named its message and not its
-- writer, who is found by that message or else by its text.
CREATE TEMP TABLE chain_lines AS
    SELECT poem.user AS chat, line.key AS place, json_extract(line.value, '$.text') AS text,
        json_extract(line.value, '$.by') AS name,
        coalesce(nullif(json_extract(line.value, '$.cause'), ''), 'line' || line.key) AS cause
    FROM plugin_storage AS poem, json_each(poem.value) AS line
    WHERE poem.plugin = 'frostline.chain (chat)' AND poem.key = 'lines';
CREATE TEMP TABLE chain_history AS
    SELECT user, exchange, text, reply, rtrim(exchange, '-0123456789') AS place FROM history
    WHERE command IN ('chain', 'frostline_chain') AND exchange GLOB '*:-*:*';
INSERT OR IGNORE INTO plugin_storage
    SELECT chat, 'frostline.chain (contributions)', cause,
        json_object('text', text, 'by', name, 'user', iif(name = 'Frostline', '', member)), member
    FROM (
        SELECT *, coalesce(
            (SELECT user FROM telegram_exchanges WHERE chat || ':' || origin = line.cause),
            (SELECT user FROM chain_history WHERE text = line.text AND place GLOB '*:' || substr(line.chat, 10) || ':'),
            chat
        ) AS member FROM chain_lines AS line
    );
INSERT INTO plugin_storage
    SELECT chat, 'frostline.chain (chat)', 'poem', json_object('lines', json_group_array(cause), 'past', json_array()), NULL
    FROM (SELECT * FROM chain_lines ORDER BY chat, place) GROUP BY chat;
DELETE FROM plugin_storage WHERE plugin = 'frostline.chain (chat)' AND key = 'lines';
INSERT OR IGNORE INTO quotes
    SELECT writer.user, other.exchange, 0 FROM chain_history AS writer JOIN chain_history AS other USING (place)
    WHERE writer.user != other.user AND writer.text != '' AND instr(other.reply, writer.text);
INSERT OR IGNORE INTO quotes
    SELECT writer.user, other.exchange, 0
    FROM (SELECT DISTINCT user, place FROM chain_history) AS writer
    JOIN telegram_exchanges AS other ON other.bot || ':' || other.chat || ':' = writer.place
    WHERE writer.user != other.user
        AND coalesce(json_extract(state, '$.request.command'), json_extract(state, '$.body.request.command')) = 'chain';
DROP TABLE chain_lines;
DROP TABLE chain_history;
