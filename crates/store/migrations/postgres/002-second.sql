-- Whom the player has beaten lately without losing to them since, as pairs `PLAYER:WINS` parted by spaces.
ALTER TABLE tallies ADD COLUMN beaten TEXT;

-- The latest lines that were said at a table and at those that followed it.
CREATE TABLE chat (
    origin TEXT COLLATE "C" NOT NULL,
    said   BIGINT NOT NULL,
    sender BIGINT NOT NULL,
    name   TEXT NOT NULL,
    text   TEXT NOT NULL,
    PRIMARY KEY (origin, said, sender)
);
CREATE INDEX chat_by_age ON chat (said);

-- For each game, the table that was last opened for a quick game. It may have filled or closed since.
CREATE TABLE quick_tables (
    game TEXT COLLATE "C" PRIMARY KEY,
    code TEXT COLLATE "C" NOT NULL
);
