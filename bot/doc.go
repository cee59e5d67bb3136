// Package bot is the puffwatch daemon.
//
// # A tour
//
// bot.go wires the parts, and starts them once lease.go finds no other daemon at
// work. Each wiki is a site, in site.go, with its own client and parser.
//
// Package stream delivers recent changes, and intake.go keeps the edits to
// watched pages. Each becomes a row in the store's queue, as does each edit that
// gaps.go finds the stream to have missed. worker.go takes those rows in batches,
// has fetch.go get their texts with package wiki, and sends each through
// pipeline.go: package wikitext gives passages and tags, package tone scores them
// with package model, package patrol decides which lists the page is on, and
// package edits finds the phrases that came and went. excerpts.go then picks the
// words to show. On the schedule, reporting.go reads patrollers' verdicts, checks
// the listed rows against the wiki and posts the report.
//
// replay.go feeds the same pipeline from an XML export, and visit.go with pages
// as they stand: after a move or a new model, or from a backlog.
//
// A tag event makes its page due for harvest.go, which mines the page's history
// into sample sets, and again until they have settled.
//
// http.go serves package web, beside health.go and metrics.go.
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
// report's pages, and only while the report's Run subpage reads true.
package bot
