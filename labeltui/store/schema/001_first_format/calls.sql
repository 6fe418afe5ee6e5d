CREATE TABLE calls (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, key TEXT NOT NULL, repeat INTEGER NOT NULL,
    purpose TEXT NOT NULL, rater TEXT NOT NULL, subject TEXT NOT NULL, host TEXT NOT NULL,
    model TEXT NOT NULL, outcome TEXT NOT NULL, error TEXT NOT NULL, tokens_in INTEGER,
    tokens_out INTEGER, cost REAL, seconds REAL, dropped TEXT NOT NULL, details TEXT NOT NULL,
    chances TEXT NOT NULL, request TEXT NOT NULL, reply TEXT NOT NULL
);
CREATE INDEX calls_by_key ON calls (key, repeat);
CREATE INDEX calls_by_rater ON calls (rater, subject);

CREATE TABLE claims (
    key TEXT NOT NULL, repeat INTEGER NOT NULL, run TEXT NOT NULL, PRIMARY KEY (key, repeat)
);
