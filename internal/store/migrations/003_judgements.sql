-- +goose Up

-- What judges said of samples. A row names revisions and no set, so it outlives
-- any mining, and it counts only while those revisions are samples.
CREATE TABLE IF NOT EXISTS judgements (
    wiki      VARCHAR(64) NOT NULL,
    page_id   BIGINT      NOT NULL,
    rev_id    BIGINT      NOT NULL,
    rival_rev BIGINT      NOT NULL, -- what it was compared with; 0 if it was judged alone
    judge     VARCHAR(64) NOT NULL,
    answer    VARCHAR(16) NOT NULL, -- to "is it (the more) promotional?": yes, no or unsure
    PRIMARY KEY (wiki, page_id, rev_id, rival_rev, judge)
);
