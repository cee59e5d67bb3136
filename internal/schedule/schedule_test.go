package schedule_test

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/puffwatch/puffwatch/internal/schedule"
)

func TestParseRefuses(t *testing.T) {
	for spec, want := range map[string]string{
		"0 0 * * * *":                     "expected exactly 5 fields",
		"0 0 * * 7":                       "weekday 0 to 6",
		"0 0 30 2 *":                      "no such date",
		"CRON_TZ=UTC":                     "no time zone",
		"TZ=Europe/Berlin 30 2 * * *":     "no time zone",
		"@every -5m":                      "under a second",
		"@every 5 minutes":                `"@every 30m"`,
		"hourly":                          `"0 * * * *"`,
		" CRON_TZ=Asia/Tokyo 0 0 * * *  ": "no time zone",
	} {
		if _, err := schedule.Parse(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want an error with %q", spec, err, want)
		}
	}
}

func TestRun(t *testing.T) {
	// A zone far from UTC shows whether the host's zone leaks in.
	defer func(l *time.Location) { time.Local = l }(time.Local)
	time.Local = time.FixedZone("", 5*3600+1800)

	midnight := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // where synctest's clock starts
	for _, tt := range []struct {
		name string
		last time.Time
		job  func()
		want []string
		ends string
	}{
		{"in UTC", time.Time{}, func() {}, []string{"01:00", "02:00", "03:00"}, "03:10"},
		{"again after a panic", time.Time{}, func() { panic("boom") }, []string{"01:00", "02:00", "03:00"}, "03:10"},
		{"never overlapping, and to its end", time.Time{}, func() { time.Sleep(90 * time.Minute) }, []string{"01:00", "03:00"}, "04:30"},
		{"at once after a missed run", midnight.Add(-2 * time.Hour), func() {}, []string{"00:00", "01:00", "02:00", "03:00"}, "03:10"},
		{"not early after a restart", midnight.Add(-time.Minute), func() {}, []string{"01:00", "02:00", "03:00"}, "03:10"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, err := schedule.Parse("0 * * * *")
				if err != nil {
					t.Fatal(err)
				}
				ctx, cancel := context.WithTimeout(t.Context(), 190*time.Minute)
				defer cancel()
				now := func() string { return time.Now().UTC().Format("15:04") }
				var got []string
				s.Run(ctx, tt.last, slog.New(slog.DiscardHandler), func() {
					got = append(got, now())
					tt.job()
				})
				if !slices.Equal(got, tt.want) || now() != tt.ends {
					t.Errorf("ran at %v and ended at %s, want %v and %s", got, now(), tt.want, tt.ends)
				}
			})
		})
	}
}
