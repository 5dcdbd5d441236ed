-- Stores a batch of commits. It is one statement, so a server that freezes holds no lock. Returns a letter for each
-- commit: `s`tored, in `c`onflict with a journal, or `o`utdated by a tally. Called again with the same serial number,
-- it stores nothing and gives the same answer.
CREATE OR REPLACE FUNCTION store_batch(
    this_writer BIGINT, this_serial BIGINT, codes TEXT[], stripes INTEGER[], batch JSON
) RETURNS TEXT LANGUAGE plpgsql AS $$
DECLARE
    receipt receipts;
    unit    unit;
    append  append;
    letters TEXT := '';
BEGIN
    -- This waits for an earlier attempt that is still running. As a write, it also waits for a synchronous standby.
    INSERT INTO receipts (writer, serial) VALUES (this_writer, 0)
    ON CONFLICT (writer) DO UPDATE SET at = now() RETURNING * INTO receipt;
    IF receipt.serial = this_serial THEN
        RETURN receipt.outcomes;
    ELSIF receipt.serial > this_serial THEN
        RAISE 'this batch was given up, and later ones have been stored';
    END IF;

    -- Every server takes its locks in the same order. A stripe stands for some players' tallies, which may not exist.
    PERFORM FROM journals WHERE code = ANY (codes) ORDER BY code FOR NO KEY UPDATE;
    IF stripes <> '{}' THEN
        PERFORM pg_advisory_xact_lock(x'70726c72'::INTEGER, stripe) FROM unnest(stripes) AS stripe;
    END IF;

    <<units>>
    FOREACH unit IN ARRAY ARRAY(SELECT it FROM json_populate_recordset(NULL::unit, batch) AS it) LOOP
        -- Nearly every commit is one move, for which the check and the write are one step.
        append := unit.appends[1];
        IF cardinality(unit.appends) = 1 AND append.status IS NULL AND append.events <> '' THEN
            UPDATE journals SET length = append.length, touched = append.at
            WHERE code = append.code AND length = append.position;
            letters := letters || CASE WHEN FOUND THEN 's' ELSE 'c' END;
            IF FOUND THEN
                INSERT INTO events VALUES (append.length, append.code, append.events);
            END IF;
            CONTINUE;
        END IF;

        FOREACH append IN ARRAY unit.appends LOOP
            IF append.position <> coalesce((SELECT length FROM journals WHERE code = append.code), 0) THEN
                letters := letters || 'c';
                CONTINUE units;
            END IF;
        END LOOP;

        IF unit.tallies <> '{}' THEN
            -- Every change raises one of the three counts. A server of format 1 leaves `beaten` out.
            IF EXISTS (
                SELECT FROM unnest(unit.based_on) AS expected LEFT JOIN tallies AS stored USING (player, game)
                WHERE coalesce(stored.won + stored.drawn + stored.lost, 0)
                    <> expected.won + expected.drawn + expected.lost
            ) THEN
                letters := letters || 'o';
                CONTINUE;
            END IF;
            INSERT INTO tallies SELECT * FROM unnest(unit.tallies) ON CONFLICT (player, game) DO UPDATE
            SET (mu, sigma, rated, won, drawn, lost)
                = (excluded.mu, excluded.sigma, excluded.rated, excluded.won, excluded.drawn, excluded.lost),
                beaten = coalesce(excluded.beaten, tallies.beaten);
            INSERT INTO results SELECT * FROM unnest(unit.results);
        END IF;

        FOREACH append IN ARRAY unit.appends LOOP
            IF append.position = 0 THEN
                INSERT INTO journals VALUES (append.code, append.kind, append.status, append.at, append.at, append.due,
                                             append.listing, append.public, append.length);
            ELSIF append.status IS NULL THEN
                UPDATE journals SET length = append.length, touched = append.at
                WHERE code = append.code AND append.events <> '';
            ELSE
                UPDATE journals SET status = append.status, due = append.due, listing = append.listing,
                    length = append.length, touched = CASE append.events WHEN '' THEN touched ELSE append.at END
                WHERE code = append.code;
            END IF;
            IF append.events <> '' THEN
                INSERT INTO events VALUES (append.length, append.code, append.events);
            END IF;
            IF append.joined <> '{}' THEN
                INSERT INTO members SELECT unnest(append.joined), append.code ON CONFLICT DO NOTHING;
            END IF;
            IF append.gone <> '{}' THEN
                DELETE FROM members WHERE player = ANY (append.gone) AND code = append.code;
            END IF;
        END LOOP;
        letters := letters || 's';
    END LOOP;

    UPDATE receipts SET serial = this_serial, outcomes = letters WHERE writer = this_writer;
    RETURN letters;
END
$$;
