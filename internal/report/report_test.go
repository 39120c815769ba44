package report_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/report"
)

var pageFile = flag.String("page", "", "write the page of a big cluster to this file")

// surveyOf is a cluster with two zones and some findings for each collection. name makes every name.
func surveyOf(shards, collections int, name func(kind string, i int) string) health.Survey {
	random := rand.New(rand.NewPCG(1, 1))
	s := health.Survey{Primaries: map[string]string{"shop": name("shard", 0)}}
	s.FCV.Value, s.Balancer.Window = "8.0", []catalog.Window{{Start: "23:00", Stop: "6:00"}}
	s.Sizes.Value, s.Chunks.Value, s.Misplaced.Value = health.ByCollection[health.Holdings]{}, health.ByCollection[map[string]health.Chunks]{}, health.ByCollection[int]{}
	for i := range shards {
		shard := catalog.Shard{Name: name("shard", i), Host: "set/" + name("host", i), Labels: []string{name("zone", 2*i/shards)}, Draining: i == 7}
		s.Topology = append(s.Topology, shard)
	}
	s.Down = s.Topology[1:2].Names()
	for i := range collections {
		c := catalog.CollectionState{
			Namespace: keyspace.Namespace{Database: "shop", Collection: name("collection", i)}, Topology: s.Topology,
			Sharding: &catalog.Sharding{Key: keyspace.RangedKey(name("field", 0)), Paused: i%9 == 1},
		}
		for zone := range 2 {
			c.Ranges = append(c.Ranges, catalog.StoredRange{
				ZoneRange: keyspace.ZoneRange{Range: span(zone*1000, zone*1000+1000), Zone: name("zone", zone)}, Namespace: c.Namespace.String(), Fields: c.Sharding.Key,
			})
		}
		s.Sizes.Value[c.Namespace], s.Chunks.Value[c.Namespace], s.Misplaced.Value[c.Namespace] = health.Holdings{}, map[string]health.Chunks{}, i%2
		for _, shard := range s.Topology {
			bytes := (1<<36 + random.Int64N(1<<36)) / int64(i+1)
			s.Sizes.Value[c.Namespace][shard.Name], s.Chunks.Value[c.Namespace][shard.Name] = health.Holding{Documents: bytes / 900, Bytes: bytes}, health.Chunks{All: 40}
		}
		s.Collections = append(s.Collections, c)
	}
	return s
}

func span(from, to int) keyspace.Range {
	return keyspace.Range{Min: keyspace.Bound{keyspace.Int64(int64(from))}, Max: keyspace.Bound{keyspace.Int64(int64(to))}}
}

// render gives each collection 2,000 chunks, in ever longer runs on one shard.
func render(t *testing.T, s health.Survey) (markdown, page string) {
	t.Helper()
	r := report.New(s, nil)
	for n, c := range r.Collections {
		state, half := c.State, len(s.Topology)/2
		for i := range 2000 {
			state.Chunks = append(state.Chunks, catalog.Chunk{Range: span(i, i+1), Shard: s.Topology[(i+n%2*30)/1000%2*half+i/(1+40*n)%half].Name})
		}
		c.Strip = report.StripOf(state)
	}
	page, err := r.HTML()
	if err != nil {
		t.Fatal(err)
	}
	return r.Markdown(), page
}

func plainName(kind string, i int) string { return fmt.Sprintf("%s%02d", kind, i) }

const hostile = "</svg><script src=//x.test>\"'|`\n# [a](http://x.test) @team ![i](u) _e_ "

func hostileName(kind string, i int) string { return hostile + plainName(kind, i) }

func TestABigClusterFits(t *testing.T) {
	for _, name := range []func(string, int) string{func(kind string, i int) string { return strings.Repeat(hostileName(kind, i), 3) }, plainName} {
		markdown, page := render(t, surveyOf(50, 1000, name))
		if len(markdown) > 65_536 || len(page) > 3<<20 {
			t.Errorf("the comment has %d bytes, and the page %d", len(markdown), len(page))
		}
		for _, text := range []string{markdown, page} {
			if !strings.Contains(text, "The rest: 976 collections") || strings.Index(text, "server_down") > strings.Index(text, "paused_collection") {
				t.Error("the smaller collections should be summed up, and an error should come before a warning")
			}
		}
		if *pageFile != "" {
			if err := os.WriteFile(*pageFile, []byte(page), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	outline := func(page string) (tags []string) {
		root, err := html.Parse(strings.NewReader(page))
		if err != nil {
			t.Fatal(err)
		}
		for node := range root.Descendants() {
			// A strip has a label only where the name fits.
			if node.Type == html.ElementNode && node.Data != "text" {
				tags = append(tags, fmt.Sprint(node.Data, len(node.Attr)))
			}
		}
		return tags
	}
	markdown, page := render(t, surveyOf(4, 3, hostileName))
	plainMarkdown, plainPage := render(t, surveyOf(4, 3, plainName))
	if !slices.Equal(outline(page), outline(plainPage)) {
		t.Error("names have changed the page's elements")
	}
	if strings.Count(markdown, "\n") != strings.Count(plainMarkdown, "\n") {
		t.Error("names have changed the comment's lines")
	}
	outsideCode := regexp.MustCompile("`` .*? ``").ReplaceAllString(markdown, "")
	if found := regexp.MustCompile(`[^\\](<s|\[a|_e_)|@team|://`).FindString(outsideCode); found != "" {
		t.Errorf("%q is markup in:\n%s", found, outsideCode)
	}
	if found := regexp.MustCompile(`<script|<link|<img|src=|@import|url\([^#]|href="[^#]`).FindString(plainPage); found != "" {
		t.Errorf("the page reaches outside itself with %q", found)
	}
}

func TestAStripMarksWhatIsOutsideItsZone(t *testing.T) {
	c := surveyOf(2, 1, plainName).Collections[0]
	c.Chunks = []catalog.Chunk{{Range: span(0, 1500), Shard: "shard00"}, {Range: span(1500, 3000), Shard: "shard01"}}
	const want = "{[{shard00 0 50} {shard01 50 50}] [{zone00 0 25} {zone01 25 50}] [{ 25 25}] false}"
	if got := fmt.Sprint(report.StripOf(c)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAWindowGoesOnPastMidnight(t *testing.T) {
	var s health.Survey
	s.Balancer.DayWindows = []catalog.Window{{Day: "Sunday", Start: "18:00", Stop: "6:00"}}
	if days := report.New(s, nil).Days(); fmt.Sprint(days[6], days[0], days[1]) != "{Sunday [{ 75 25}]} {Monday [{ 0 25}]} {Tuesday []}" {
		t.Errorf("got %v", days)
	}
}
