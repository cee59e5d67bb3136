-- +goose Up

-- Atomic edits. A row holds text of both its revision and the parent.
CREATE TABLE IF NOT EXISTS edits (
    wiki            VARCHAR(64)  NOT NULL,
    page_id         BIGINT       NOT NULL,
    rev_id          BIGINT       NOT NULL,
    ordinal         INTEGER      NOT NULL,
    parent_id       BIGINT       NOT NULL,
    title           VARCHAR(512) NOT NULL,
    edited_at       BIGINT       NOT NULL,
    language        VARCHAR(64)  NOT NULL,
    kind            VARCHAR(16)  NOT NULL,
    base_sentence   TEXT         NOT NULL,
    phrase          TEXT         NOT NULL,
    edited_sentence TEXT         NOT NULL,
    phrase_index    INTEGER      NOT NULL,
    whole_sentence  BOOLEAN      NOT NULL,
    fragment        BOOLEAN      NOT NULL,
    spam            BOOLEAN      NOT NULL,
    reverted        BOOLEAN      NOT NULL,
    reverting       BOOLEAN      NOT NULL,
    live_at         BIGINT,                -- when the daemon stored it; NULL once mined, and then it never expires
    checked_ms      BIGINT,                -- when it was last seen on the wiki; NULL if only in an export
    PRIMARY KEY (wiki, page_id, rev_id, ordinal)
);
CREATE INDEX IF NOT EXISTS edits_age ON edits (wiki, live_at);
CREATE INDEX IF NOT EXISTS edits_checked ON edits (wiki, checked_ms);
CREATE INDEX IF NOT EXISTS edits_title ON edits (wiki, title);

-- Each row says that the edits of a page's whole history were mined, up to a revision.
CREATE TABLE IF NOT EXISTS edit_coverage (
    wiki       VARCHAR(64) NOT NULL,
    page_id    BIGINT      NOT NULL,
    latest_rev BIGINT      NOT NULL,
    PRIMARY KEY (wiki, page_id, latest_rev)
);

-- Revisions whose edits were purged, which no export may bring back. They are apart
-- from withdrawn, where a row means that a revision's samples are gone too.
CREATE TABLE IF NOT EXISTS withdrawn_edits (
    wiki    VARCHAR(64) NOT NULL,
    page_id BIGINT      NOT NULL,
    rev_id  BIGINT      NOT NULL,
    PRIMARY KEY (wiki, page_id, rev_id)
);
