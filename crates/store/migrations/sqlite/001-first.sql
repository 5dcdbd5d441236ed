-- Times are microseconds since 1970, and flags are 0 or 1, so that every query suits PostgreSQL too.

CREATE TABLE players (
    id     INTEGER PRIMARY KEY,
    name   TEXT NOT NULL,
    key    TEXT NOT NULL UNIQUE, -- the name after NFKC and case folding
    bot    INTEGER NOT NULL,
    joined INTEGER NOT NULL,
    played INTEGER NOT NULL DEFAULT 0, -- set when the sweep for unused names finds a game
    banned INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX players_unplayed ON players (joined) WHERE played = 0;

CREATE TABLE credentials (
    hash   TEXT PRIMARY KEY, -- of a token or an SSH key
    player INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX credentials_by_player ON credentials (player);

CREATE TABLE links (
    player  INTEGER PRIMARY KEY,
    hash    TEXT NOT NULL UNIQUE,
    expires INTEGER NOT NULL
) STRICT;

CREATE TABLE mutes (
    player INTEGER NOT NULL,
    muted  INTEGER NOT NULL,
    PRIMARY KEY (player, muted)
) STRICT, WITHOUT ROWID;

-- A table or a season.
CREATE TABLE journals (
    id      INTEGER PRIMARY KEY,
    code    TEXT NOT NULL UNIQUE,
    kind    TEXT NOT NULL,
    status  TEXT NOT NULL,
    opened  INTEGER NOT NULL,
    touched INTEGER NOT NULL,
    due     INTEGER, -- when it needs attention although nobody asks for it
    listing TEXT,
    public  INTEGER NOT NULL,
    length  INTEGER NOT NULL,
    events  TEXT NOT NULL -- one a line; the newest may still be in `intake`
) STRICT;
CREATE INDEX journals_due ON journals (due, code) WHERE due IS NOT NULL;
CREATE INDEX journals_public ON journals (opened) WHERE public = 1;

-- One row for each commit, with a line `CODE POSITION EVENT` for each of its moves.
CREATE TABLE intake (
    id      INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    entries TEXT NOT NULL
) STRICT;

-- Who sits at an unfinished table, and who belongs to a season.
CREATE TABLE members (
    player INTEGER NOT NULL,
    code   TEXT NOT NULL,
    PRIMARY KEY (player, code)
) STRICT, WITHOUT ROWID;

CREATE TABLE results (
    player    INTEGER NOT NULL,
    ended     INTEGER NOT NULL,
    code      TEXT NOT NULL,
    game      TEXT NOT NULL,
    verdict   TEXT NOT NULL,
    reason    TEXT NOT NULL,
    opponents TEXT NOT NULL, -- names, parted by spaces
    private   INTEGER NOT NULL,
    rating    INTEGER,
    unseen    INTEGER NOT NULL,
    PRIMARY KEY (player, ended, code)
) STRICT, WITHOUT ROWID;
CREATE INDEX results_unseen ON results (player, ended) WHERE unseen = 1;

CREATE TABLE tallies (
    player INTEGER NOT NULL,
    game   TEXT NOT NULL,
    mu     REAL NOT NULL,
    sigma  REAL NOT NULL,
    rated  INTEGER NOT NULL,
    won    INTEGER NOT NULL,
    drawn  INTEGER NOT NULL,
    lost   INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) STRICT, WITHOUT ROWID;
CREATE INDEX tallies_leaders ON tallies (game, mu DESC, player) WHERE rated > 0;

-- Written to find out whether writing works.
CREATE TABLE probe (at INTEGER NOT NULL) STRICT;
INSERT INTO probe VALUES (0);
