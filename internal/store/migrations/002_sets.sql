-- +goose Up

-- A set is named by its positive, set_rev.
CREATE TABLE IF NOT EXISTS sets (
    wiki            VARCHAR(64)  NOT NULL,
    page_id         BIGINT       NOT NULL,
    set_rev         BIGINT       NOT NULL,
    title           VARCHAR(512) NOT NULL,
    tagged_at       BIGINT       NOT NULL,
    tags            VARCHAR(255) NOT NULL, -- a JSON list of kinds
    cleaned_rev     BIGINT,                -- NULL, like the next two, until the tags are removed
    cleaned_settled BOOLEAN,
    prose_changed   BOOLEAN,
    PRIMARY KEY (wiki, page_id, set_rev)
);
CREATE INDEX IF NOT EXISTS sets_title ON sets (wiki, title);

CREATE TABLE IF NOT EXISTS samples (
    wiki       VARCHAR(64) NOT NULL,
    page_id    BIGINT      NOT NULL,
    set_rev    BIGINT      NOT NULL,
    distance   INTEGER     NOT NULL,
    rev_id     BIGINT      NOT NULL,
    edited_at  BIGINT      NOT NULL,
    role       VARCHAR(16) NOT NULL,
    similarity DOUBLE      NOT NULL,
    settled    BOOLEAN     NOT NULL,
    prose      MEDIUMTEXT  NOT NULL,
    PRIMARY KEY (wiki, page_id, set_rev, distance)
);

-- The passages that differ between a set's positive and its cleaned version.
CREATE TABLE IF NOT EXISTS passage_changes (
    wiki     VARCHAR(64) NOT NULL,
    page_id  BIGINT      NOT NULL,
    set_rev  BIGINT      NOT NULL,
    ordinal  INTEGER     NOT NULL,
    old_text MEDIUMTEXT  NOT NULL,
    new_text MEDIUMTEXT  NOT NULL,
    PRIMARY KEY (wiki, page_id, set_rev, ordinal)
);

-- Each row says that a page's sets from one time on were mined from a history
-- that ended at a given revision, so that an older history cannot undo them.
CREATE TABLE IF NOT EXISTS coverage (
    wiki       VARCHAR(64) NOT NULL,
    page_id    BIGINT      NOT NULL,
    from_at    BIGINT      NOT NULL,
    latest_at  BIGINT      NOT NULL,
    latest_rev BIGINT      NOT NULL,
    PRIMARY KEY (wiki, page_id, from_at)
);

-- Revisions of mined pages that the wiki has hidden or deleted. No export may
-- bring them back. Revision 0 stands for a whole page.
CREATE TABLE IF NOT EXISTS withdrawn (
    wiki    VARCHAR(64) NOT NULL,
    page_id BIGINT      NOT NULL,
    rev_id  BIGINT      NOT NULL,
    PRIMARY KEY (wiki, page_id, rev_id)
);

-- The pages whose sets the daemon keeps current.
CREATE TABLE IF NOT EXISTS followed (
    wiki       VARCHAR(64)  NOT NULL,
    page_id    BIGINT       NOT NULL,
    title      VARCHAR(512) NOT NULL,
    since      BIGINT       NOT NULL, -- the time of the oldest edit that needs another look
    due_ms     BIGINT,                -- when to mine it again; NULL for no need
    growing    BOOLEAN      NOT NULL, -- its next edit is within a set's reach
    checked_ms BIGINT       NOT NULL, -- when its samples were last seen on the wiki
    turn       BIGINT       NOT NULL, -- counts the reasons to mine it, so that none is lost in a race
    PRIMARY KEY (wiki, page_id)
);
CREATE INDEX IF NOT EXISTS followed_due ON followed (wiki, due_ms);
CREATE INDEX IF NOT EXISTS followed_checked ON followed (wiki, checked_ms);
CREATE INDEX IF NOT EXISTS followed_title ON followed (wiki, title);
