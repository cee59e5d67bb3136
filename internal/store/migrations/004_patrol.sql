-- +goose Up

-- Each page as of its newest processed revision.
CREATE TABLE IF NOT EXISTS pages (
    wiki         VARCHAR(64)  NOT NULL,
    page_id      BIGINT       NOT NULL,
    title        VARCHAR(512) NOT NULL,
    rev_id       BIGINT       NOT NULL,
    edited_at    BIGINT       NOT NULL,
    sha1         VARCHAR(40)  NOT NULL,
    created_at   BIGINT       NOT NULL,
    tagged_at    BIGINT       NOT NULL,
    tagged_prose VARCHAR(16)  NOT NULL,
    version      BIGINT       NOT NULL, -- when it was last written, in nanoseconds; no two writes share one
    PRIMARY KEY (wiki, page_id)
);
CREATE INDEX IF NOT EXISTS pages_title ON pages (wiki, title);
CREATE INDEX IF NOT EXISTS pages_age ON pages (version);

CREATE TABLE IF NOT EXISTS findings (
    wiki       VARCHAR(64)  NOT NULL,
    page_id    BIGINT       NOT NULL,
    ordinal    INTEGER      NOT NULL,
    list       VARCHAR(16)  NOT NULL,
    rev_id     BIGINT       NOT NULL,
    parent_id  BIGINT       NOT NULL,
    edited_at  BIGINT       NOT NULL,
    author     VARCHAR(255) NOT NULL,
    score      DOUBLE       NOT NULL,
    passage    MEDIUMTEXT   NOT NULL,
    added      MEDIUMTEXT   NOT NULL,
    prose      VARCHAR(16)  NOT NULL,
    tags       VARCHAR(255) NOT NULL, -- JSON
    notable    BOOLEAN      NOT NULL,
    excerpt    TEXT         NOT NULL, -- JSON; null until its words have been weighed
    PRIMARY KEY (wiki, page_id, ordinal)
);
CREATE INDEX IF NOT EXISTS findings_list ON findings (wiki, list);

-- Pages to look at as they stand: by id, or with page_id 0, by title.
CREATE TABLE IF NOT EXISTS visits (
    wiki       VARCHAR(64)  NOT NULL,
    page_id    BIGINT       NOT NULL,
    title      VARCHAR(512) NOT NULL,
    backlog    BOOLEAN      NOT NULL, -- it waits behind live edits
    arrived_at BIGINT       NOT NULL, -- when it was moved in from another namespace, if it was
    asked_ns   BIGINT       NOT NULL,
    PRIMARY KEY (wiki, page_id, title)
);
CREATE INDEX IF NOT EXISTS visits_order ON visits (wiki, backlog, asked_ns);

-- Each row as it was first posted, since a verdict may come after it has left.
CREATE TABLE IF NOT EXISTS posted (
    wiki       VARCHAR(64)  NOT NULL,
    row_key    VARCHAR(16)  NOT NULL,
    list       VARCHAR(16)  NOT NULL,
    page_id    BIGINT       NOT NULL,
    title      VARCHAR(512) NOT NULL,
    rev_id     BIGINT       NOT NULL,
    edited_at  BIGINT       NOT NULL,
    authors    TEXT         NOT NULL, -- JSON
    score      DOUBLE       NOT NULL,
    passage    MEDIUMTEXT   NOT NULL, -- emptied once the wiki no longer shows it
    digest     VARCHAR(16)  NOT NULL, -- of the passage
    quoted_rev BIGINT       NOT NULL, -- the revision that the passage is from, which may be later than rev_id
    posted_at  BIGINT       NOT NULL, -- most recently
    checked_ms BIGINT       NOT NULL, -- when its revision was last seen on the wiki
    PRIMARY KEY (wiki, row_key)
);
CREATE INDEX IF NOT EXISTS posted_page ON posted (wiki, page_id);
CREATE INDEX IF NOT EXISTS posted_title ON posted (wiki, title);
CREATE INDEX IF NOT EXISTS posted_checked ON posted (wiki, checked_ms);

-- The marks on the verdicts page: a row for each posted row that a mark counts
-- for, or one with no row_key if it counts for none.
CREATE TABLE IF NOT EXISTS marks (
    wiki     VARCHAR(64)  NOT NULL,
    mark_rev BIGINT       NOT NULL, -- the edit that made it
    line     VARCHAR(16)  NOT NULL, -- its digest
    row_key  VARCHAR(16)  NOT NULL,
    verdict  VARCHAR(8)   NOT NULL,
    reviewer VARCHAR(255) NOT NULL,
    made_at  BIGINT       NOT NULL,
    struck   BOOLEAN      NOT NULL, -- taken off the page by someone who may not undo it
    PRIMARY KEY (wiki, line, mark_rev, row_key)
);
