package testwiki

import (
	"net"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestWiki(t *testing.T) {
	var api string
	t.Run("running", func(t *testing.T) {
		w := Start(t, `$wgSitename = 'Puffpedia';`)
		api = w.API
		events := connect(t, w.Stream.URL, "")
		w.Stream.WaitConnected(t)

		ids := []int64{w.Edit(t, "Kiln", "A secret."), w.Edit(t, "Kiln", "An oven.")}
		if got := w.History(t, "Kiln"); !slices.Equal(got, ids) {
			t.Errorf("History = %v, want %v", got, ids)
		}
		w.HideText(t, ids[0])
		xml := string(w.Export(t, "Kiln"))
		if strings.Count(xml, "<revision>") != 2 || !strings.Contains(xml, "An oven.") || strings.Contains(xml, ">A secret.</text>") {
			t.Errorf("Export = %s", xml)
		}
		w.Move(t, "Kiln", "Oast")
		w.Delete(t, "Oast")
		if got := w.Text(t, "Oast"); got != "" {
			t.Errorf("a deleted page's text = %q", got)
		}
		w.Undelete(t, "Oast")
		if got := w.Text(t, "Oast"); got != "An oven." {
			t.Errorf("a restored page's text = %q", got)
		}
		if html := w.Parse(t, "{{#if:x|{{SITENAME}}}}<ref>Note</ref>"); !strings.Contains(html, "<p>Puffpedia<sup") {
			t.Errorf("Parse = %s", html)
		}

		for _, want := range []string{`"type":"new"`, `"type":"edit"`, `"log_action":"revision"`, `"log_action":"move"`, `"log_action":"delete"`, `"log_action":"restore"`} {
			_, data, err := events.next()
			if err != nil || !strings.Contains(data, want) || !strings.Contains(data, `"wiki":"testwiki"`) || !strings.Contains(data, `"meta":{`) {
				t.Fatalf("event = %s, %v; want one with %s", data, err, want)
			}
		}
	})
	if api == "" {
		return
	}
	u, _ := url.Parse(api)
	if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", u.Host); err == nil {
		conn.Close()
		t.Error("PHP still listens after its test")
	}
}
