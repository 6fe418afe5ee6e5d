CREATE TABLE raters (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, name TEXT NOT NULL, role TEXT NOT NULL,
    config TEXT NOT NULL, experiment INTEGER NOT NULL, used_at INTEGER NOT NULL,
    retired INTEGER NOT NULL
);
CREATE TABLE verdicts (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, rater TEXT NOT NULL, rubric TEXT NOT NULL,
    subject TEXT NOT NULL, wording TEXT NOT NULL, context TEXT NOT NULL, criterion TEXT NOT NULL,
    answer TEXT NOT NULL, score INTEGER, confidence REAL, blind INTEGER NOT NULL,
    confidence_from TEXT NOT NULL, evidence TEXT NOT NULL, position INTEGER,
    shown INTEGER NOT NULL, bulk INTEGER NOT NULL, seconds REAL, call TEXT,
    rationale TEXT NOT NULL, cites TEXT NOT NULL, terms TEXT NOT NULL
);
CREATE INDEX verdicts_by_rater ON verdicts (rater, rubric);
CREATE INDEX verdicts_by_subject ON verdicts (subject);

CREATE TABLE visits (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, reviewer TEXT NOT NULL, subject TEXT NOT NULL,
    step TEXT NOT NULL
);
CREATE TABLE sightings (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, reviewer TEXT NOT NULL, subject TEXT NOT NULL,
    rater TEXT NOT NULL
);
CREATE INDEX sightings_by_subject ON sightings (subject);
CREATE TABLE comments (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, reviewer TEXT NOT NULL, subject TEXT NOT NULL,
    wording TEXT NOT NULL, text TEXT NOT NULL
);
CREATE TABLE fixes (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, reviewer TEXT NOT NULL, arm TEXT NOT NULL,
    subject TEXT NOT NULL, action TEXT NOT NULL, text TEXT NOT NULL, description TEXT NOT NULL,
    undoes INTEGER NOT NULL
);
