CREATE TABLE preferences (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, rater TEXT NOT NULL, subject TEXT NOT NULL,
    context TEXT NOT NULL, tested TEXT NOT NULL, evidence TEXT NOT NULL, blind INTEGER NOT NULL,
    confidence INTEGER, comment TEXT NOT NULL, seconds REAL, undoes TEXT NOT NULL,
    left_arms TEXT NOT NULL, right_arms TEXT NOT NULL, left_label TEXT NOT NULL,
    right_label TEXT NOT NULL, choice TEXT NOT NULL, reasons TEXT NOT NULL, call TEXT
);
CREATE INDEX preferences_by_rater ON preferences (rater);
CREATE TABLE ratings (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, rater TEXT NOT NULL, subject TEXT NOT NULL,
    context TEXT NOT NULL, tested TEXT NOT NULL, evidence TEXT NOT NULL, blind INTEGER NOT NULL,
    confidence INTEGER, comment TEXT NOT NULL, seconds REAL, undoes TEXT NOT NULL,
    arm TEXT NOT NULL, label TEXT NOT NULL, stars INTEGER NOT NULL
);
