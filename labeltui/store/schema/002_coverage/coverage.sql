CREATE TABLE source_facts (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, tree TEXT NOT NULL, ids TEXT NOT NULL,
    respondents TEXT NOT NULL, unclustered TEXT NOT NULL
);
CREATE TABLE label_lists (id TEXT PRIMARY KEY, at INTEGER NOT NULL, labels TEXT NOT NULL);
CREATE TABLE filings (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, rater TEXT NOT NULL, label_list TEXT NOT NULL,
    argument TEXT NOT NULL, picks TEXT NOT NULL, offered INTEGER NOT NULL, call TEXT
);
CREATE INDEX filings_by_rater ON filings (rater);
CREATE TABLE spot_checks (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, reviewer TEXT NOT NULL, argument TEXT NOT NULL,
    level INTEGER NOT NULL, label TEXT NOT NULL, answer TEXT NOT NULL, blind INTEGER NOT NULL,
    seconds REAL
);
CREATE TABLE proposals (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, rater TEXT NOT NULL, arm TEXT NOT NULL,
    subject TEXT NOT NULL, was TEXT NOT NULL, text TEXT NOT NULL, description TEXT NOT NULL,
    unseen TEXT NOT NULL, call TEXT
);
CREATE TABLE rejections (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, reviewer TEXT NOT NULL, proposal TEXT NOT NULL,
    undone INTEGER NOT NULL
);
