// Package bot is the puffwatch daemon.
//
// # A tour
//
// Package stream delivers a wiki's recent changes, and intake.go keeps the
// edits to articles. Each becomes a row in the store's queue. worker.go takes
// those rows in batches, fetches their texts with package wiki, and sends each
// through pipeline.go: package wikitext gives passages and tags, package model
// scores the passages, and the tags are compared with the parent's. On the
// schedule, reporting.go checks the flagged pages against the wiki and posts
// the report. replay.go feeds the same pipeline from an XML export.
//
// A tag event makes its page due for harvest.go, which mines the page's history
// into sample sets, and again until they have settled.
//
// # Guarantees
//
// Every edit that the stream delivers is stored exactly once, whenever the
// process is killed. An event's queue row commits with the stream's cursor, and
// a revision's results commit with the removal of that row. No queue lives in
// memory.
//
// Absent is not empty: a failed fetch or hidden text never clears a flag or
// counts as the removal of a tag. A revision that keeps failing is set aside
// with its reason, and blocks no other.
//
// The bot edits nothing unless its settings say publish, and then only its
// report page, and only while that page's Run subpage reads true.
package bot
