// Package testwiki runs a real MediaWiki on loopback for a test, and serves its
// change feed as EventStreams does.
//
// Each wiki has its own folder, database and ports, so any number can run at
// once. It reaches nothing outside loopback, and its processes end with the
// test, even if the test binary is killed.
package testwiki

import (
	"bufio"
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/puffwatch/puffwatch/internal/testenv"
)

// The administrator who makes a test's edits.
const (
	AdminUser     = "Admin"
	AdminPassword = "the-test-wiki-admin"
)

// patience bounds every wait, so that a broken wiki fails its test.
const patience = time.Minute

//go:embed settings.php
var baseSettings string

// A Wiki is a running MediaWiki. It starts with one page, Main Page.
type Wiki struct {
	ID  string // the events' wiki field
	API string // the address of api.php

	// A bot password of the account PuffBot, which has the bot flag.
	BotUser, BotPassword string

	Stream *Relay

	source, dir string
	admin       *http.Client
	csrfToken   string
}

// Start installs and starts a wiki, with Cite and ParserFunctions and no rate
// limits. Each setting is a line of PHP for LocalSettings.php.
//
// MediaWiki is taken from PUFFWATCH_TEST_MEDIAWIKI, or from where Debian puts it.
func Start(t testing.TB, settings ...string) *Wiki {
	t.Helper()
	jar, _ := cookiejar.New(nil) // never fails
	w := &Wiki{
		ID:          "testwiki",
		BotUser:     "PuffBot@puffwatch",
		BotPassword: "0123456789abcdefghijklmnopqrstuv", // the form that MediaWiki demands
		source:      findMediaWiki(t),
		dir:         t.TempDir(),
		admin:       &http.Client{Jar: jar, Timeout: patience},
	}
	w.Stream = startRelay(t)
	w.install(t)
	w.Configure(t, fmt.Sprintf(`$wgRCFeeds['relay'] = ['formatter' => 'JSONRCFeedFormatter', 'uri' => 'udp://%s'];`, w.Stream.feed.LocalAddr()))
	w.Configure(t, settings...)
	w.API = w.serve(t) + "/api.php"
	w.logIn(t)
	return w
}

// Configure adds lines of PHP to the settings. They hold from the next request.
func (w *Wiki) Configure(t testing.TB, settings ...string) {
	t.Helper()
	w.appendFile(t, "extra.txt", strings.Join(settings, "\n")+"\n")
}

// Maintain runs a maintenance script, such as runJobs.php.
func (w *Wiki) Maintain(t testing.TB, script string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "php", append([]string{filepath.Join(w.source, "maintenance", script)}, args...)...)
	cmd.Env = w.env()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func findMediaWiki(t testing.TB) string {
	t.Helper()
	source := cmp.Or(os.Getenv("PUFFWATCH_TEST_MEDIAWIKI"), "/usr/share/mediawiki")
	const check = `exit((int) !(is_file("$argv[1]/api.php") && !array_diff(['pdo_sqlite', 'intl', 'mbstring', 'xml', 'sockets'], get_loaded_extensions())));`
	if exec.CommandContext(t.Context(), "php", "-r", check, source).Run() != nil {
		testenv.Missing(t, "MediaWiki: apt-get install --no-install-recommends mediawiki php-cli php-sqlite3 php-intl php-mbstring php-xml")
	}
	return source
}

func (w *Wiki) env() []string {
	return append(os.Environ(), "MW_CONFIG_FILE="+filepath.Join(w.dir, "LocalSettings.php"), "PHP_CLI_SERVER_WORKERS=3")
}

func (w *Wiki) install(t testing.TB) {
	t.Helper()
	w.Maintain(t, "install.php", "--dbtype=sqlite", "--dbpath="+w.dir, "--dbname="+w.ID, "--confpath="+w.dir,
		"--scriptpath=", "--server=http://127.0.0.1", "--pass="+AdminPassword, "Testwiki", AdminUser)
	w.appendFile(t, "LocalSettings.php", strings.TrimPrefix(baseSettings, "<?php"))
	w.Configure(t)

	bot, label, _ := strings.Cut(w.BotUser, "@")
	w.Maintain(t, "createAndPromote.php", "--bot", bot, "the-test-wiki-bot")
	w.Maintain(t, "createBotPassword.php", "--appid="+label, "--grants=basic,highvolume,editpage,createeditmovepage", bot, w.BotPassword)
}

func (w *Wiki) appendFile(t testing.TB, name, text string) {
	t.Helper()
	f, err := os.OpenFile(filepath.Join(w.dir, name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if _, err := f.WriteString(text); err != nil {
		t.Fatal(err)
	}
}

// supervise runs its arguments until its stdin closes, which it does however
// the test binary ends. Then it interrupts PHP and all of PHP's workers.
const supervise = `trap '' INT; "$@" & exec >/dev/null 2>&1; read -r _; kill -INT 0; wait`

var serverStarted = regexp.MustCompile(`\((http://127\.0\.0\.1:\d+)\) started`)

// serve starts PHP's web server on a port of its choosing, and returns its URL.
func (w *Wiki) serve(t testing.TB) string {
	t.Helper()
	cmd := exec.Command("sh", "-c", supervise, "sh", //nolint:noctx // closing stdin stops it
		"php", "-q", "-d", "opcache.enable_cli=1", "-d", "opcache.file_update_protection=0", "-d", "post_max_size=32M",
		"-S", "127.0.0.1:0", "-t", w.source)
	cmd.Env = w.env()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stdin.Close()
		if err := cmd.Wait(); err != nil {
			t.Errorf("stop php: %v", err)
		}
	})

	var output strings.Builder
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if m := serverStarted.FindStringSubmatch(lines.Text()); m != nil {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return m[1]
		}
		fmt.Fprintln(&output, lines.Text())
	}
	t.Fatalf("php did not start:\n%s", &output)
	return ""
}
