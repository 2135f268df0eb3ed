-- A collection as format version 1 stores it. It must always open, so never change it.
PRAGMA application_id = 1383033957;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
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
INSERT INTO "appearances" VALUES(1,1,'Orlo Foods Ltd','organization',1,1,1,'orlo foods','ltd');
INSERT INTO "appearances" VALUES(1,2,'a mill',NULL,0,1,0,NULL,NULL);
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
INSERT INTO "documents" VALUES(1,1,'a.txt',NULL,NULL,NULL,'small 4','{}','Orlo Foods Ltd bought a mill for $5 in 2031.');
CREATE TABLE events (
    "who_name" TEXT,
    "did" TEXT,
    "what_name" TEXT,
    "happened" TEXT,
    "duty" TEXT,
    "date" TEXT,
    "to_whom" TEXT,
    "from_whom" TEXT,
    "amount" NUMERIC,
    "unit" TEXT,
    "condition" TEXT,
    "speaker" TEXT,
    "when" TEXT,
    "where" TEXT,
    "how_much" TEXT,
    "why" TEXT,
    "how" TEXT,
    "others" TEXT,
    "who" TEXT,
    "what" TEXT,
    "who_type" TEXT,
    "what_type" TEXT,
    "negated" INTEGER,
    "modal" TEXT,
    "question" INTEGER,
    "confidence" REAL,
    "sentence" TEXT,
    "section" TEXT,
    "file" TEXT,
    "page" INTEGER,
    "time" TEXT,
    "document" INTEGER,
    "event" INTEGER,
    "parent" INTEGER,
    "lemma" TEXT,
    "roleset" TEXT,
    "kind" TEXT,
    "predicate_start" INTEGER,
    "predicate_confidence" REAL,
    PRIMARY KEY (document, event),
    FOREIGN KEY (document) REFERENCES documents
);
INSERT INTO "events" VALUES('Orlo Foods Ltd','bought','a mill','yes',NULL,'2031',NULL,NULL,5,'USD',NULL,NULL,'in 2031',NULL,'$5',NULL,NULL,'{"price paid":"for $5"}','Orlo Foods Ltd','a mill','organization',NULL,0,NULL,0,0.793,'Orlo Foods Ltd bought a mill for $5 in 2031.',NULL,'a.txt',NULL,NULL,1,1,NULL,'buy','buy.01','verb',15,1.0);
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
INSERT INTO "frames" VALUES(1,1,15,'["buy"]','buy.01','["ARG0", "ARG1", "ARG3", "ARGM-TMP"]',1.0);
CREATE TABLE home (path TEXT NOT NULL);
INSERT INTO "home" VALUES('/data');
CREATE TABLE names (
    document INTEGER NOT NULL,
    appearance INTEGER NOT NULL,
    position INTEGER NOT NULL,  -- 0 for its name, and then the others.
    name TEXT NOT NULL,
    key TEXT NOT NULL,          -- In lower case, with no accents, title or legal form.
    PRIMARY KEY (document, appearance, position),
    FOREIGN KEY (document, appearance) REFERENCES appearances
) WITHOUT ROWID;
INSERT INTO "names" VALUES(1,1,0,'Orlo Foods Ltd','orlo foods');
INSERT INTO "names" VALUES(1,2,0,'a mill','mill');
CREATE TABLE participants (
    document INTEGER NOT NULL,
    appearance INTEGER NOT NULL,
    event INTEGER NOT NULL,
    doer INTEGER NOT NULL,
    PRIMARY KEY (document, appearance, event),
    FOREIGN KEY (document, appearance) REFERENCES appearances,
    FOREIGN KEY (document, event) REFERENCES events
) WITHOUT ROWID;
INSERT INTO "participants" VALUES(1,1,1,1);
INSERT INTO "participants" VALUES(1,2,1,0);
CREATE TABLE records (
    document INTEGER PRIMARY KEY REFERENCES documents,
    record BLOB NOT NULL        -- The whole record: JSON, packed with zlib.
);
INSERT INTO "records" VALUES(1,X'780195955D6F9B301486FF0AB27A49115F691BEEBA569B26ADDDB455BBA9A2CA0127F10A1819B3B58BF2DF770EFEC024D5A62937041F5E3FE7F89CD77BA2D88B2205F92C6B11BC17A2EA834FAA0AD662D8EE54408386D775B01132385B04BC0DD2384B221212D62AAE38EB49F1B8272D6DD8890404A9D70EDF0BB9A52DFF4D15172DBC6DF05BD1E2A78F7198E4ABD5611512C968F5B491A221C59E6C788D1FD24801DB013E1115AB71C1ECD437B4AE41EA27933D8A1624C7B01E94595B1AAA5E510999C5085B9122CF01483CB371E3BD9F36081DC786A4664D434D5210D009E025F7F75FE07907A8A44890B9D64915A4144D2706D8E7103AEDB19A93F8C280244064D531C457FFE6E4D37FCAC3314DE209E08C692690A655D711A7E8D94CBBED87F50F9F5B9FBDA76DC953D8C46AAF875707FEFDDDADE33E9FD7450A8127E86A4227D914521C9153E0B1B2B8AE816F1F9C26ECEF95BA6233456C504F14D2D7A25793A809B18570BAF33A887915A0E73DD9A591CD00DAB2EA08ADFAF1DEA95ECE684BDA33BF0067936806FB8FAC997766B8AE25F149B7DA3167ED0B2E3C419B7C0615B394B8AE056FA6539A33B6430313E68B721C543314D985C5F44A3A069CA48EADED9DD471EE681E9EAEAD69EE9DBF093901FE6B09D0900C2C6A8D35C571B725C075AD884F6FD5B41BDA12BA0A7C6823C1CCB4AD759255BCA40AAC684F785BB1175280BC31CCFF9812296AD643D71604A6268AB106CFA007FFC1C0D6F0AF14ED8657685DE02B111471434B35D09AAB5752A4D1159C0046B6A8F148B64C9D2759B488126281CDCA8D681A264BF684D3B90247A4723BA0DFEA84900336BDFEFA21864DDF347E787FE4856828CE37E330832D750561122AD6979277A3B18FC9319C193F9B385A5E4233AA1D6BC02A4BDC7D0B3C63AF4D38581183A36F9C09637209E83EC79187178E03E4E71C6AC7DBADB9C14E7116D0FB1ECE0390E9019D70B20947DF7C1E8E6D5A1C318773112E1D0EC8CF713AC94B16749457273039CE960773DD639BA05D4E3077E70F7778EB98FA983B782272E389ADEF8896619238241CCB39D3AF1DC3099F9FD455961EE02E86DF1FF54E74D6');
CREATE TABLE sources (
    source INTEGER PRIMARY KEY,
    path TEXT UNIQUE,           -- Absolute. NULL for standard input.
    stamp TEXT,                 -- Its size and times, when it was read.
    sha256 TEXT,
    settings TEXT NOT NULL,     -- JSON: the release, model and options that made its rows.
    complete INTEGER NOT NULL,  -- 0 while some of its documents are still to come.
    errors TEXT                 -- JSON: the messages for its bad records.
);
INSERT INTO "sources" VALUES(1,'/data/a.jsonl','2071 1798592619579534191 1798592619579534191','239f93b48a3466f49480c3325250e6423977f8a54deaa702a5835c8cea736684','{"from": null, "rolecall": "0.3.0", "unit": null}',1,NULL);
CREATE INDEX documents_by_source ON documents (source);
CREATE INDEX events_by_date ON events (date) WHERE date IS NOT NULL;
CREATE INDEX appearances_by_key ON appearances (key, qualifier) WHERE key IS NOT NULL;
CREATE INDEX names_by_key ON names (key);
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('documents',1);
COMMIT;
