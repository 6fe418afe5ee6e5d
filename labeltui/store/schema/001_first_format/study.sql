CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE trees (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, question TEXT NOT NULL, intro TEXT NOT NULL,
    size INTEGER NOT NULL
);
CREATE TABLE arguments (
    tree TEXT NOT NULL, number INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (tree, number)
);
CREATE TABLE clusters (
    tree TEXT NOT NULL, key TEXT NOT NULL, rank INTEGER NOT NULL, id TEXT NOT NULL,
    level INTEGER NOT NULL, parent TEXT, members BLOB NOT NULL, axes TEXT NOT NULL,
    PRIMARY KEY (tree, key)
);
CREATE TABLE arms (
    id TEXT PRIMARY KEY, at INTEGER NOT NULL, name TEXT NOT NULL, tree TEXT NOT NULL,
    origin TEXT NOT NULL, source TEXT NOT NULL, made TEXT NOT NULL, retired INTEGER NOT NULL
);
CREATE TABLE labels (
    arm TEXT NOT NULL, cluster TEXT NOT NULL, cluster_id TEXT NOT NULL, text TEXT NOT NULL,
    description TEXT NOT NULL, PRIMARY KEY (arm, cluster)
);
CREATE TABLE rubrics (version TEXT PRIMARY KEY, body TEXT NOT NULL);
