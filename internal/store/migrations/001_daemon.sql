-- +goose Up

-- Small values by name: stream cursors, template redirects, times of jobs.
CREATE TABLE state (
    name  VARCHAR(512) NOT NULL PRIMARY KEY,
    value MEDIUMTEXT   NOT NULL
);

-- Revisions that wait to be processed, and those that were set aside.
CREATE TABLE queue (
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
CREATE INDEX queue_due ON queue (wiki, attempts, due_ms);

-- Every processed revision.
CREATE TABLE revisions (
    wiki        VARCHAR(64)  NOT NULL,
    rev_id      BIGINT       NOT NULL,
    page_id     BIGINT       NOT NULL,
    title       VARCHAR(512) NOT NULL,
    edited_at   BIGINT       NOT NULL,
    sha1        VARCHAR(40)  NOT NULL,
    parent_sha1 VARCHAR(40)  NOT NULL, -- empty where unknown
    score       DOUBLE       NOT NULL,
    model       VARCHAR(64)  NOT NULL, -- empty where none scored it
    PRIMARY KEY (wiki, rev_id)
);
CREATE INDEX revisions_page ON revisions (wiki, page_id, edited_at, rev_id);

-- Each page as of its newest processed revision.
CREATE TABLE pages (
    wiki      VARCHAR(64)  NOT NULL,
    page_id   BIGINT       NOT NULL,
    title     VARCHAR(512) NOT NULL,
    rev_id    BIGINT       NOT NULL,
    edited_at BIGINT       NOT NULL,
    score     DOUBLE       NOT NULL,
    flagged   BOOLEAN      NOT NULL,
    tagged    BOOLEAN      NOT NULL, -- carries an article-level tag
    passage   MEDIUMTEXT   NOT NULL, -- the worst one, kept while flagged
    PRIMARY KEY (wiki, page_id)
);
CREATE INDEX pages_flagged ON pages (wiki, flagged, tagged, score);

CREATE TABLE tag_events (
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
CREATE INDEX tag_events_page ON tag_events (wiki, page_id, edited_at);
