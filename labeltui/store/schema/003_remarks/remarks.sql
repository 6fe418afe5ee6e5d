CREATE TABLE remarks (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, rater TEXT NOT NULL, rubric TEXT NOT NULL,
    subject TEXT NOT NULL, wording TEXT NOT NULL, context TEXT NOT NULL, kind TEXT NOT NULL,
    priority TEXT NOT NULL, criteria TEXT NOT NULL, rationale TEXT NOT NULL, cites TEXT NOT NULL,
    terms TEXT NOT NULL, among INTEGER NOT NULL, call TEXT
);
CREATE INDEX remarks_by_subject ON remarks (subject);
CREATE TABLE corpora (tree TEXT PRIMARY KEY, version INTEGER NOT NULL, packed BLOB NOT NULL);
