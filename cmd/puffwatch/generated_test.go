package main_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
)

// A generated export has articles of about 10 kB. Each revision rewrites one
// paragraph, and every 50th is vandalism that the next reverts.
type generated struct {
	firstPage, pages, revisions int
	tagEvery                    int // a tag comes once in this many revisions, and stays for 5
}

func (g generated) write(t testing.TB, path string) {
	t.Helper()
	f, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	w := bufio.NewWriterSize(f, 1<<20)
	fmt.Fprintln(w, `<mediawiki version="0.11" xml:lang="en"><siteinfo><dbname>enwiki</dbname><base>https://wiki.example/wiki/Main_Page</base></siteinfo>`)
	for id := g.firstPage; id < g.firstPage+g.pages; id++ {
		g.page(w, id)
	}
	fmt.Fprintln(w, "</mediawiki>")
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
}

func (g generated) page(w *bufio.Writer, id int) {
	random := rand.New(rand.NewPCG(uint64(id), 0))
	words := strings.Fields(neutral + " " + puffery + " [[Zürich]] [[flour|meal]] {{convert|3|km}}")
	paragraph := func() string {
		picked := make([]string, 80)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return "The " + strings.Join(picked, " ") + ".&lt;ref&gt;{{cite web|title=Mills}}&lt;/ref&gt;\n\n"
	}
	paragraphs := make([]string, 16)
	for i := range paragraphs {
		paragraphs[i] = paragraph()
	}
	fmt.Fprintf(w, "<page><title>Mill %d</title><ns>0</ns><id>%d</id>\n", id, id)
	for n := range g.revisions {
		var top string
		switch {
		case n%g.tagEvery >= 10 && n%g.tagEvery < 15:
			top = "{{Advert}}\n"
		case n%50 == 30:
			top = "lol\n"
		}
		if n%50 != 30 && n%50 != 31 {
			paragraphs[random.IntN(len(paragraphs))] = paragraph()
		}
		when := time.Date(2005, 1, 1, n, 0, 0, 0, time.UTC).Format(time.RFC3339)
		fmt.Fprintf(w, "<revision><id>%d</id><timestamp>%s</timestamp><contributor><username>Editor %d</username></contributor><text>%s%s</text></revision>\n",
			id*1_000_000+n, when, random.IntN(1000), top, strings.Join(paragraphs, ""))
	}
	fmt.Fprintln(w, "</page>")
}
