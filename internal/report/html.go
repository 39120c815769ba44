package report

import (
	_ "embed" // For the page's template and style.
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/health"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

const (
	// The page shows the first findings of a rule, and folds some more away.
	openFindings    = 3
	foldedFindings  = 50
	shownOperations = 50
	shownRanges     = 8
	// Up to fewShards, each shard's bytes get a row with its name. Beyond, they get a column.
	fewShards = 8
)

var (
	//go:embed page.html
	pageText string
	//go:embed page.css
	pageStyle template.CSS
)

// page is parsed on first use, as Terraform starts the provider several times in every run.
var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"bytes":   wording.Bytes,
		"count":   wording.Count,
		"role":    role,
		"percent": func(value float64) string { return strconv.FormatFloat(value, 'f', 2, 64) + "%" },
		"style":   func() template.CSS { return pageStyle },
	}).Parse(pageText))
})

// HTML is the report as one page. Its template escapes every name.
func (r *Report) HTML() (string, error) {
	view := pageView{Report: r, fills: make(map[string]int)}
	for i, shard := range r.Shards {
		view.fills[shard.Name] = i
	}
	var text strings.Builder
	err := page().Execute(&text, view)
	return text.String(), err
}

// pageView has what only the page needs.
type pageView struct {
	*Report
	fills map[string]int
}

// palette is Okabe and Ito's, which colour-blind readers can tell apart, with grey for its black.
var palette = []string{"#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#d55e00", "#999999"}

// textures are drawn over the colours on a tile of 8 by 8, so that 64 shards all differ.
var textures = []string{
	"", "M-2 2l4-4M0 8l8-8M6 10l4-4", "M0 4h8", "M3 4h2", "M-2 6l4 4M0 0l8 8M6-2l4 4", "M0 4h8M4 0v8", "M0 0l8 8M0 8l8-8", "M0 6l4-4l4 4",
}

type fill struct{ ID, Colour, Texture string }

// Fills has one pattern for each shard.
func (v pageView) Fills() []fill {
	fills := make([]fill, len(v.Shards))
	for i := range fills {
		fills[i] = fill{fmt.Sprint("s", i), palette[i%len(palette)], textures[i/len(palette)%len(textures)]}
	}
	return fills
}

// Fill is a shard's pattern, as SVG refers to it.
func (v pageView) Fill(shard string) string { return fmt.Sprintf("url(#s%d)", v.fills[shard]) }

// Middle is where a stretch's label goes.
func (s Stretch) Middle() float64 { return s.From + s.Size/2 }

// Label is the name if there is room for it, in a strip of about 75 characters.
func (s Stretch) Label() string {
	if room := int(s.Size * 0.75); room >= min(utf8.RuneCountInString(s.Name), 10) {
		return shorten(s.Name, room)
	}
	return ""
}

// shardBar is one shard's bytes, with its length in percent of the longest.
type shardBar struct {
	Stretch
	Bytes, Share int64
	Length       float64
}

// Top is where the bar starts, if it is drawn upright.
func (b shardBar) Top() float64 { return 100 - b.Length }

// Bars has a collection's bytes on every shard.
func (v pageView) Bars(c *Collection) []shardBar {
	fullest, _ := c.Fullest()
	return v.bars(func(shard Shard) int64 { return c.Held[shard.Name].Bytes }, c.Held[fullest].Bytes, c.Held.Total().Bytes)
}

// ShardBars has all the report's bytes on every shard.
func (v pageView) ShardBars() []shardBar {
	var most int64
	for _, shard := range v.Shards {
		most = max(most, shard.Bytes)
	}
	return v.bars(func(shard Shard) int64 { return shard.Bytes }, most, v.Total.Bytes)
}

func (v pageView) bars(bytesOn func(Shard) int64, most, total int64) []shardBar {
	bars, room := make([]shardBar, len(v.Shards)), 100/float64(len(v.Shards))
	for i, shard := range v.Shards {
		bytes := bytesOn(shard)
		bars[i] = shardBar{Stretch{shard.Name, float64(i) * room, 0.85 * room}, bytes, percentOf(bytes, total), 100 * float64(bytes) / float64(max(most, 1))}
	}
	return bars
}

// HasFewShards reports whether each can have a row.
func (v pageView) HasFewShards() bool { return len(v.Shards) <= fewShards }

// FullestText sums up a chart that has no room for names.
func (c *Collection) FullestText() string {
	shard, percent := c.Fullest()
	return fmt.Sprintf("Bytes on each shard, in name order. The fullest is %s, with %s (%d%%).", shard, wording.Bytes(c.Held[shard].Bytes), percent)
}

// folded is the first items of a list, and how many more there are.
type folded[T any] struct {
	Shown []T
	More  int
}

func fold[T any](items []T, shown int) folded[T] {
	shown = min(shown, len(items))
	return folded[T]{items[:shown], len(items) - shown}
}

type findingGroup struct {
	health.Finding
	Open   folded[health.Finding]
	Folded folded[health.Finding]
}

// FindingGroups has the findings of each rule.
func (v pageView) FindingGroups() (groups []findingGroup) {
	for _, group := range v.Findings {
		open := fold(group, openFindings)
		groups = append(groups, findingGroup{group[0], open, fold(group[len(open.Shown):], foldedFindings)})
	}
	return groups
}

// FirstOperations are those that the page has room for.
func (v pageView) FirstOperations() folded[health.Operation] {
	return fold(v.Operations, shownOperations)
}

type rangeText struct{ Zone, Bounds string }

// Ranges words the first zone ranges.
func (pageView) Ranges(c *Collection) (texts folded[rangeText]) {
	ranges := fold(rangesOf(c.State), shownRanges)
	for _, r := range ranges.Shown {
		texts.Shown = append(texts.Shown, rangeText{r.Zone, shorten(r.Describe(c.State.Sharding.Key), maxName)})
	}
	texts.More = ranges.More
	return texts
}
