-- The tables that SQLite has too keep its columns: times are microseconds since 1970, and flags are 0 or 1.
-- The collation "C" sorts as SQLite does.

CREATE TABLE players (
    id     BIGINT PRIMARY KEY,
    name   TEXT NOT NULL,
    key    TEXT COLLATE "C" NOT NULL UNIQUE, -- the name after NFKC and case folding
    bot    BIGINT NOT NULL,
    joined BIGINT NOT NULL,
    played BIGINT NOT NULL DEFAULT 0, -- set when the sweep for unused names finds a game
    banned BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX players_unplayed ON players (joined) WHERE played = 0;

CREATE TABLE credentials (
    hash   TEXT COLLATE "C" PRIMARY KEY, -- of a token or an SSH key
    player BIGINT NOT NULL
);
CREATE INDEX credentials_by_player ON credentials (player);

CREATE TABLE links (
    player  BIGINT PRIMARY KEY,
    hash    TEXT COLLATE "C" NOT NULL UNIQUE,
    expires BIGINT NOT NULL
);

CREATE TABLE mutes (
    player BIGINT NOT NULL,
    muted  BIGINT NOT NULL,
    PRIMARY KEY (player, muted)
);

-- A table or a season. A move changes only columns without an index, and finds room on the same page.
CREATE TABLE journals (
    code    TEXT COLLATE "C" PRIMARY KEY,
    kind    TEXT NOT NULL,
    status  TEXT NOT NULL,
    opened  BIGINT NOT NULL,
    touched BIGINT NOT NULL,
    due     BIGINT, -- when it needs attention although nobody asks for it
    listing TEXT,
    public  BIGINT NOT NULL,
    length  BIGINT NOT NULL
) WITH (fillfactor = 80);
CREATE INDEX journals_due ON journals (due, code) WHERE due IS NOT NULL;
CREATE INDEX journals_public ON journals (opened) WHERE public = 1;

-- One row for each append.
CREATE TABLE events (
    length BIGINT NOT NULL, -- of the journal, with these events
    code   TEXT COLLATE "C" NOT NULL,
    events TEXT NOT NULL, -- one a line
    PRIMARY KEY (code, length)
);

-- Who sits at an unfinished table, and who belongs to a season.
CREATE TABLE members (
    player BIGINT NOT NULL,
    code   TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (player, code)
);

CREATE TABLE results (
    player    BIGINT NOT NULL,
    ended     BIGINT NOT NULL,
    code      TEXT COLLATE "C" NOT NULL,
    game      TEXT COLLATE "C" NOT NULL,
    verdict   TEXT NOT NULL,
    reason    TEXT NOT NULL,
    opponents TEXT NOT NULL, -- names, parted by spaces
    private   BIGINT NOT NULL,
    rating    BIGINT,
    unseen    BIGINT NOT NULL,
    PRIMARY KEY (player, ended, code)
);
CREATE INDEX results_unseen ON results (player, ended) WHERE unseen = 1;

CREATE TABLE tallies (
    player BIGINT NOT NULL,
    game   TEXT COLLATE "C" NOT NULL,
    mu     DOUBLE PRECISION NOT NULL,
    sigma  DOUBLE PRECISION NOT NULL,
    rated  BIGINT NOT NULL,
    won    BIGINT NOT NULL,
    drawn  BIGINT NOT NULL,
    lost   BIGINT NOT NULL,
    PRIMARY KEY (player, game)
);
CREATE INDEX tallies_leaders ON tallies (game, mu DESC, player) WHERE rated > 0;

-- The last commit of each writer, for one that lost its connection before it heard the outcome.
CREATE TABLE receipts (
    writer   BIGINT PRIMARY KEY,
    serial   BIGINT NOT NULL,
    outcomes TEXT NOT NULL DEFAULT '',
    at       TIMESTAMPTZ NOT NULL DEFAULT now()
) WITH (fillfactor = 50);

-- The next four tables say what the running servers are doing. Each server writes its part again when it reconnects.

CREATE TABLE servers (
    id      BIGINT PRIMARY KEY,
    expires TIMESTAMPTZ NOT NULL
);

-- The journals that a server has open, and the players who are connected to it or sit in one of those.
CREATE TABLE interests (
    topic   TEXT COLLATE "C" NOT NULL,
    server  BIGINT NOT NULL REFERENCES servers ON DELETE CASCADE,
    present BOOLEAN NOT NULL,
    PRIMARY KEY (topic, server)
);

CREATE TABLE lobby (
    code    TEXT COLLATE "C" NOT NULL,
    server  BIGINT NOT NULL REFERENCES servers ON DELETE CASCADE,
    started BOOLEAN NOT NULL,
    opened  BIGINT NOT NULL,
    listing TEXT NOT NULL,
    PRIMARY KEY (code, server)
);
CREATE INDEX lobby_in_order ON lobby (started, opened DESC, code);

-- Chat and other messages that must arrive, until the server that they are for has read them.
CREATE TABLE letters (
    server BIGINT NOT NULL REFERENCES servers ON DELETE CASCADE,
    sender BIGINT NOT NULL,
    serial BIGINT NOT NULL,
    topic  TEXT NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (server, sender, serial)
);

-- An append, as `store_batch` is given it. `status` is null for one that leaves the heading alone.
CREATE TYPE append AS (
    code TEXT, position BIGINT, length BIGINT, at BIGINT, events TEXT,
    kind TEXT, status TEXT, due BIGINT, listing TEXT, public BIGINT, joined BIGINT[], gone BIGINT[]
);

-- A commit. Its new `tallies` were worked out from those in `based_on`.
CREATE TYPE unit AS (appends append[], based_on tallies[], tallies tallies[], results results[]);
