-- A key is not its user's data, so erasing the user leaves the key working.
CREATE TABLE api_keys (
    hash BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    revoked REAL
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX api_keys_by_name ON api_keys (name) WHERE revoked IS NULL;
