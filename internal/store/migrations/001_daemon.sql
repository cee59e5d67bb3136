-- +goose Up

-- Small values by name: stream cursors, template redirects, times of jobs.
CREATE TABLE IF NOT EXISTS state (
    name  VARCHAR(512) NOT NULL PRIMARY KEY,
    value MEDIUMTEXT   NOT NULL
);

-- Revisions that wait to be processed, and those that were set aside.
CREATE TABLE IF NOT EXISTS queue (
    wiki      VARCHAR(64)  NOT NULL,
    rev_id    BIGINT       NOT NULL,
    parent_id BIGINT       NOT NULL,
    title     VARCHAR(512) NOT NULL,
    edited_at BIGINT       NOT NULL,
    attempts  INTEGER      NOT NULL,
    due_ms    BIGINT,                -- NULL once set aside
    reason    TEXT         NOT NULL, -- of the last failure
    PRIMARY KEY (wiki, rev_id)
);
CREATE INDEX IF NOT EXISTS queue_due ON queue (wiki, attempts, due_ms);

-- Every processed revision.
CREATE TABLE IF NOT EXISTS revisions (
    wiki        VARCHAR(64)  NOT NULL,
    rev_id      BIGINT       NOT NULL,
    page_id     BIGINT       NOT NULL,
    title       VARCHAR(512) NOT NULL,
    edited_at   BIGINT       NOT NULL,
    sha1        VARCHAR(40)  NOT NULL,
    parent_sha1 VARCHAR(40)  NOT NULL, -- empty where unknown
    score       DOUBLE       NOT NULL,
    model       VARCHAR(64)  NOT NULL, -- empty where none scored it
    compared    BOOLEAN      NOT NULL, -- with its parent; if not, the stream may still queue it
    stored_at   BIGINT       NOT NULL,
    PRIMARY KEY (wiki, rev_id)
);
CREATE INDEX IF NOT EXISTS revisions_page ON revisions (wiki, page_id, edited_at, rev_id);
CREATE INDEX IF NOT EXISTS revisions_age ON revisions (stored_at);

CREATE TABLE IF NOT EXISTS tag_events (
    wiki      VARCHAR(64)  NOT NULL,
    rev_id    BIGINT       NOT NULL,
    kind      VARCHAR(32)  NOT NULL,
    scope     VARCHAR(16)  NOT NULL,
    page_id   BIGINT       NOT NULL,
    title     VARCHAR(512) NOT NULL,
    edited_at BIGINT       NOT NULL,
    action    VARCHAR(16)  NOT NULL,
    copies    INTEGER      NOT NULL,
    reverted  BOOLEAN      NOT NULL,
    PRIMARY KEY (wiki, rev_id, kind, scope)
);
CREATE INDEX IF NOT EXISTS tag_events_page ON tag_events (wiki, page_id, edited_at);
