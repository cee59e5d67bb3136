-- +goose Up

-- One row. In MariaDB, each transaction begins by locking it.
CREATE TABLE IF NOT EXISTS writer (
    id    INTEGER NOT NULL PRIMARY KEY,
    turns BIGINT  NOT NULL
);
REPLACE INTO writer (id, turns) VALUES (1, 0);

-- Spans of time whose edits the stream may not have delivered.
CREATE TABLE IF NOT EXISTS gaps (
    wiki    VARCHAR(64) NOT NULL,
    to_at   BIGINT      NOT NULL,
    from_at BIGINT      NOT NULL, -- moves up as the gap is filled
    reason  TEXT        NOT NULL, -- why it cannot be; empty until then
    PRIMARY KEY (wiki, to_at)
);
