-- A link is good once, for a short while. Using it gives the browser a secret of its own, which stands for
-- the key until the browser signs out or the key is revoked. Only hashes are kept.
CREATE TABLE sign_in_links (
    hash BLOB PRIMARY KEY,
    key BLOB NOT NULL REFERENCES api_keys,
    expires REAL NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE browser_sessions (
    hash BLOB PRIMARY KEY,
    key BLOB NOT NULL REFERENCES api_keys
) STRICT, WITHOUT ROWID;
