package stream

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	// fullRewind is how far a reconnection steps back, for events out of order.
	fullRewind = time.Minute
	// leastRewind undoes the millisecond that EventStreams adds to the times in
	// an id, which would skip the other events of the same millisecond.
	leastRewind = time.Millisecond

	maxIDSize = 1 << 10
)

// A Cursor is a place in the stream: opaque text, to be stored as it is.
// The empty cursor stands for the present.
type Cursor string

// Since returns the cursor of the first event at or after t.
func Since(t time.Time) Cursor {
	return startAt(t).cursor()
}

// Time returns the time of the newest event before c, or the time given to
// [Since]. It is zero if c is empty or is not a cursor.
func (c Cursor) Time() time.Time {
	if p, ok := c.position(); ok {
		return p.time()
	}
	return time.Time{}
}

func (c Cursor) position() (p position, ok bool) {
	err := json.Unmarshal([]byte(c), &p)
	return p, err == nil && p.Time != 0
}

// A position is what a Cursor holds. Times are in Unix milliseconds.
type position struct {
	Time   int64  `json:"time"`
	Start  bool   `json:"start,omitempty"`  // Time is where reading began, not an event's
	Topics []mark `json:"topics,omitempty"` // from a server whose ids hold times
	ID     string `json:"id,omitempty"`     // from any other
}

// A mark is how far one Kafka partition has been read. Each data centre has a
// topic of its own, and a replay mixes them, so one time cannot stand for all.
type mark struct {
	Topic     string `json:"topic"`
	Partition int    `json:"partition"`
	Timestamp int64  `json:"timestamp"`
}

func startAt(t time.Time) position {
	return position{Time: max(t.UnixMilli(), 1), Start: true}
}

func (p position) time() time.Time {
	return time.UnixMilli(p.Time).UTC()
}

func (p position) cursor() Cursor {
	return Cursor(marshal(p))
}

// advance returns the position after an event with the given id, sent at the
// given time. Either may be missing.
func (p position) advance(id string, sent, now time.Time) position {
	// Times only move forward, except that one from the future must not stick.
	later := func(old, t int64) int64 {
		if old > now.UnixMilli() {
			return t
		}
		return max(old, t)
	}

	var marks []mark
	switch err := json.Unmarshal([]byte(id), &marks); {
	case !echoable(id), err != nil && strings.HasPrefix(id, "[{"):
		// A missing or damaged id leaves the last good one in force.
	case slices.ContainsFunc(marks, func(m mark) bool { return m.Timestamp > 0 }):
		// A topic that has been quiet comes as "offset": -1, which means its end
		// at the time of the next connection. It gets a time instead, or whatever
		// it carries after a switch of data centre would be lost.
		quiet := p.Time
		if !sent.IsZero() {
			quiet = min(quiet, sent.UnixMilli())
		}
		for i, m := range marks {
			j := slices.IndexFunc(p.Topics, func(old mark) bool { return old.Topic == m.Topic && old.Partition == m.Partition })
			switch {
			case j >= 0 && m.Timestamp > 0:
				marks[i].Timestamp = later(p.Topics[j].Timestamp, m.Timestamp)
			case j >= 0:
				marks[i] = p.Topics[j]
			case m.Timestamp <= 0:
				marks[i].Timestamp = quiet
			}
		}
		p.Topics, p.ID = marks, ""
	default:
		p.Topics, p.ID = nil, id
	}

	switch {
	case sent.IsZero():
	case p.Start:
		p.Time, p.Start = sent.UnixMilli(), false
	default:
		p.Time = later(p.Time, sent.UnixMilli())
	}
	return p
}

// echoable reports whether id can be stored, and sent back in a header.
func echoable(id string) bool {
	return id != "" && len(id) <= maxIDSize && utf8.ValidString(id) && !strings.ContainsFunc(id, unicode.IsControl)
}

// A resume tells the server where to start: by Last-Event-ID, by the since
// parameter, or with neither at the present.
type resume struct {
	id, since string
}

func (p position) resume(rewind time.Duration) resume {
	switch {
	case len(p.Topics) > 0:
		marks := slices.Clone(p.Topics)
		for i := range marks {
			marks[i].Timestamp = max(marks[i].Timestamp-rewind.Milliseconds(), 1)
		}
		return resume{id: marshal(marks)}
	case p.ID != "":
		return resume{id: p.ID}
	}
	return p.since(rewind)
}

func (p position) since(rewind time.Duration) resume {
	if !p.Start {
		p.Time -= max(rewind, time.Second).Milliseconds() // an event's time may be in whole seconds
	}
	return resume{since: strconv.FormatInt(max(p.Time, 1), 10)}
}

func marshal[T position | []mark](v T) string {
	text, _ := json.Marshal(v) // these types cannot fail
	return string(text)
}
