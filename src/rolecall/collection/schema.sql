CREATE TABLE sources (
    source INTEGER PRIMARY KEY,
    path TEXT UNIQUE,           -- Absolute. NULL for standard input.
    stamp TEXT,                 -- Its size and times, when it was read.
    sha256 TEXT,
    settings TEXT NOT NULL,     -- JSON: the release, model and options that made its rows.
    complete INTEGER NOT NULL,  -- 0 while some of its documents are still to come.
    errors TEXT                 -- JSON: the messages for its bad records.
);

CREATE TABLE documents (
    document INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources,
    file TEXT,
    id TEXT,
    date TEXT,
    language TEXT,
    model TEXT,
    fields TEXT NOT NULL,       -- JSON: the input's own columns.
    text TEXT NOT NULL
);
CREATE INDEX documents_by_source ON documents (source);

CREATE TABLE records (
    document INTEGER PRIMARY KEY REFERENCES documents,
    record BLOB NOT NULL        -- The whole record: JSON, packed with zlib.
);

CREATE TABLE events (
    {event_columns},
    PRIMARY KEY (document, event),
    FOREIGN KEY (document) REFERENCES documents
);
CREATE INDEX events_by_date ON events (date) WHERE date IS NOT NULL;

-- The frames of each event. A light verb and its noun are two.
CREATE TABLE frames (
    document INTEGER NOT NULL,
    event INTEGER NOT NULL,
    predicate_start INTEGER NOT NULL,
    lemmas TEXT NOT NULL,       -- JSON: the predicate's and its roleset's.
    roleset TEXT,
    roles TEXT NOT NULL,        -- JSON: those of all the event's frames.
    confidence REAL,
    PRIMARY KEY (document, event, predicate_start),
    FOREIGN KEY (document, event) REFERENCES events
) WITHOUT ROWID;

-- An entity as one document has it. A participant that is no entity has no mentions.
CREATE TABLE appearances (
    document INTEGER NOT NULL REFERENCES documents,
    appearance INTEGER NOT NULL,
    name TEXT NOT NULL,
    type TEXT,
    mentions INTEGER NOT NULL,
    events INTEGER NOT NULL,
    listed INTEGER NOT NULL,    -- Whether it is among the entities.
    key TEXT,                   -- Shared with other documents, if its name is full enough.
    qualifier TEXT,             -- Tells those of one key apart, as "ltd" and "inc" do.
    PRIMARY KEY (document, appearance)
) WITHOUT ROWID;
CREATE INDEX appearances_by_key ON appearances (key, qualifier) WHERE key IS NOT NULL;

CREATE TABLE names (
    document INTEGER NOT NULL,
    appearance INTEGER NOT NULL,
    position INTEGER NOT NULL,  -- 0 for its name, and then the others.
    name TEXT NOT NULL,
    key TEXT NOT NULL,          -- In lower case, with no accents, title or legal form.
    PRIMARY KEY (document, appearance, position),
    FOREIGN KEY (document, appearance) REFERENCES appearances
) WITHOUT ROWID;
CREATE INDEX names_by_key ON names (key);

CREATE TABLE participants (
    document INTEGER NOT NULL,
    appearance INTEGER NOT NULL,
    event INTEGER NOT NULL,
    doer INTEGER NOT NULL,
    PRIMARY KEY (document, appearance, event),
    FOREIGN KEY (document, appearance) REFERENCES appearances,
    FOREIGN KEY (document, event) REFERENCES events
) WITHOUT ROWID;

-- Which entity each appearance is. As views, this and the next are never out of date.
CREATE VIEW identities AS
SELECT *, CASE
    WHEN key IS NULL THEN document || '/' || appearance
    WHEN (SELECT min(qualifier) FROM appearances WHERE key = a.key)
        < (SELECT max(qualifier) FROM appearances WHERE key = a.key)
    THEN key || coalesce('/' || qualifier, '')
    ELSE key
END AS entity
FROM appearances AS a WHERE listed;

CREATE VIEW entities AS
SELECT entity, name, type, all_names, mentions, events, documents
FROM (
    -- Beside one max, SQLite takes `name` and `type` from the row that has it.
    SELECT entity, name, type, max(length(name) * 1000000000 + mentions),
        sum(mentions) AS mentions, sum(events) AS events, count(DISTINCT document) AS documents
    FROM identities GROUP BY entity
) LEFT JOIN (
    SELECT entity, group_concat(name, '; ') AS all_names
    FROM (
        SELECT entity, names.name FROM identities JOIN names USING (document, appearance)
        GROUP BY entity, lower(names.name)
    ) GROUP BY entity
) USING (entity);

-- Triggers, since most tools do not enforce foreign keys.
CREATE TRIGGER drop_source AFTER DELETE ON sources BEGIN
    DELETE FROM documents WHERE source = old.source;
END;

CREATE TRIGGER drop_document AFTER DELETE ON documents BEGIN
    DELETE FROM participants WHERE document = old.document;
    DELETE FROM names WHERE document = old.document;
    DELETE FROM appearances WHERE document = old.document;
    DELETE FROM frames WHERE document = old.document;
    DELETE FROM events WHERE document = old.document;
    DELETE FROM records WHERE document = old.document;
END;

-- One row: the folder that this file was in, so that it can move together with its documents.
CREATE TABLE home (path TEXT NOT NULL);
