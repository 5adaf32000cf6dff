"""Every table of the workspace. A change to one of them needs a new version and a migration."""

VERSION = 1

SCHEMA = """
CREATE TABLE IF NOT EXISTS settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS corpora (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT UNIQUE,  -- NULL while it is being imported or deleted, which hides it
    credit TEXT NOT NULL DEFAULT '',
    np_labels TEXT NOT NULL DEFAULT '["NP"]',
    version INTEGER NOT NULL DEFAULT 0,  -- random, and new after every change
    size INTEGER NOT NULL DEFAULT 0,
    words INTEGER NOT NULL DEFAULT 0,
    gold INTEGER NOT NULL DEFAULT 0,
    unparsed INTEGER NOT NULL DEFAULT 0
);

-- Narrow rows, so that filtering and renumbering never read a tree.
CREATE TABLE IF NOT EXISTS sentences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    position INTEGER,  -- from 0, without gaps; NULL once joined to another sentence
    revision INTEGER NOT NULL,  -- counts people's edits
    version INTEGER NOT NULL,  -- the corpus's version when this sentence last changed
    document TEXT NOT NULL,
    genre TEXT NOT NULL,
    length INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('text', 'model', 'gold'))
);
CREATE INDEX IF NOT EXISTS sentences_in_order ON sentences (corpus, position);

CREATE TABLE IF NOT EXISTS trees (
    sentence INTEGER PRIMARY KEY REFERENCES sentences ON DELETE CASCADE,
    original BLOB NOT NULL,
    edited BLOB
);

CREATE TABLE IF NOT EXISTS predictions (
    model TEXT NOT NULL,  -- its version
    words BLOB NOT NULL,  -- their hash
    tree BLOB NOT NULL,
    UNIQUE (model, words)
);

-- Arrays for search and charts, for each block of sentences. They can be rebuilt.
CREATE TABLE IF NOT EXISTS index_blocks (
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    kind TEXT NOT NULL,
    number INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    arrays BLOB NOT NULL,
    UNIQUE (corpus, kind, number)
);

CREATE TABLE IF NOT EXISTS exercise_sets (
    id TEXT PRIMARY KEY,  -- random, as it stands in the students' link
    title TEXT NOT NULL,
    file TEXT NOT NULL  -- as it is handed out
);

CREATE TABLE IF NOT EXISTS students (
    token TEXT PRIMARY KEY,  -- random, and known only to their browser
    name TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS exercise_moves (
    exercise_set TEXT NOT NULL,  -- not a reference: the built-in set has no row
    student TEXT NOT NULL,  -- a token; practice needs no name
    exercise INTEGER NOT NULL,
    number INTEGER NOT NULL,  -- from 0, without gaps
    move TEXT NOT NULL,
    PRIMARY KEY (exercise_set, student, exercise, number)
) WITHOUT ROWID;

-- Annotation. See history.py.
CREATE TABLE IF NOT EXISTS changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sentence INTEGER NOT NULL REFERENCES sentences ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('edit', 'conflict', 'settled', 'note', 'comment')),
    token TEXT NOT NULL,
    author TEXT NOT NULL,
    time REAL NOT NULL,
    summary TEXT NOT NULL,
    revision INTEGER,  -- the sentence's, after this change
    undo INTEGER,
    redo INTEGER,
    neighbour INTEGER,
    origin INTEGER,
    original BLOB,
    edited BLOB,
    draft BLOB,
    UNIQUE (sentence, token)
);

CREATE TABLE IF NOT EXISTS reviews (
    sentence INTEGER PRIMARY KEY REFERENCES sentences ON DELETE CASCADE,
    accepted INTEGER NOT NULL DEFAULT 0,
    skipped INTEGER NOT NULL DEFAULT 0,
    flagged INTEGER NOT NULL DEFAULT 0,
    commented INTEGER NOT NULL DEFAULT 0,
    conflicts INTEGER NOT NULL DEFAULT 0,
    drafted INTEGER NOT NULL DEFAULT 0  -- it has edits that are not gold yet
);

-- How unsure the model that last ranked a corpus is of each sentence.
CREATE TABLE IF NOT EXISTS doubts (
    sentence INTEGER PRIMARY KEY REFERENCES sentences ON DELETE CASCADE,
    model TEXT NOT NULL,  -- its version
    doubt REAL NOT NULL
);

-- Other people's trees.
CREATE TABLE IF NOT EXISTS versions (
    sentence INTEGER NOT NULL REFERENCES sentences ON DELETE CASCADE,
    author TEXT NOT NULL,
    settled INTEGER,  -- the change that decided between the two; 0 if they agreed; NULL while open
    tree BLOB NOT NULL,
    own BLOB,  -- the workspace's gold tree when this one arrived
    UNIQUE (sentence, author)
);
"""
