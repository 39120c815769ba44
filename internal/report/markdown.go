package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// GitHub takes 65,536 characters in a comment. Each section gets a part of that.
const (
	sectionBytes    = 14_000
	findingsPerRule = 5
	maxMessage      = 700
	maxName         = 120
)

// Markdown is the report in GitHub's flavour.
func (r *Report) Markdown() string {
	var tallies []string
	for _, tally := range r.Tallies() {
		tallies = append(tallies, tally.Text)
	}
	head := fmt.Sprintf("## MongoDB cluster: %s\n\n%s %s\n", cmp.Or(strings.Join(tallies, ", "), "no findings"), r.Overview(), plain(shorten(r.Balancer(), maxMessage)))
	return head +
		section("Findings", "", r.findingLines()) +
		section("Operations", tableHead("Kind", "Subject", "Progress", "Stuck because"), r.operationLines()) +
		section("Shards", tableHead("Shard", "Zones", "Members", "Chunks", "Data", "Share"), r.shardLines()) +
		section("Collections", tableHead("Collection", "Key", "Size", "Chunks", "Fullest shard"), r.collectionLines()) +
		r.collectionNotes()
}

// section has as many of the lines as fit, and is empty if there are none.
func section(title, head string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\n### %s\n\n%s", title, head)
	for i, line := range lines {
		if text.Len()+len(line) > sectionBytes {
			fmt.Fprintf(&text, "\nAnd %d more lines.\n", len(lines)-i)
			break
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }

func tableHead(titles ...string) string {
	return tableRow(titles...) + "\n" + strings.Repeat("|---", len(titles)) + "|\n"
}

func (r *Report) findingLines() (lines []string) {
	for _, group := range r.Findings {
		for i, f := range group {
			if i == findingsPerRule {
				lines = append(lines, fmt.Sprintf("- **%s** `%s`: and %d more.", f.Severity, f.Rule, len(group)-i))
				break
			}
			lines = append(lines, fmt.Sprintf("- **%s** `%s`: %s", f.Severity, f.Rule, plain(shorten(f.Message, maxMessage))))
		}
	}
	return lines
}

func (r *Report) operationLines() (lines []string) {
	for _, o := range r.Operations {
		lines = append(lines, tableRow(plain(string(o.Kind)), code(o.Subject), plain(shorten(o.Progress, maxMessage)), plain(shorten(o.Stuck, maxMessage))))
	}
	return lines
}

func (r *Report) shardLines() (lines []string) {
	for _, shard := range r.Shards {
		name := strings.Join(append([]string{code(shard.Name)}, shard.States()...), ", ")
		members := strconv.Itoa(len(shard.Members))
		if down := (catalog.ReplicaSet{Members: shard.Members}).Count(func(m catalog.SetMember) bool { return m.Status.Down }); down > 0 {
			members += fmt.Sprintf(", %d down", down)
		}
		lines = append(lines, tableRow(name, code(wording.List(shard.Zones())), members, humanize.Comma(int64(shard.Chunks)),
			r.Data(shard), bar(percentOf(shard.Bytes, r.Total.Bytes))))
	}
	return lines
}

func (r *Report) collectionLines() (lines []string) {
	for _, c := range r.Collections {
		key, chunks, fullest := "not sharded", "", ""
		if c.State.Sharding != nil {
			key, chunks = code(c.State.Sharding.Key.String()), humanize.Comma(int64(c.Chunks.All))
		}
		if shard, percent := c.Fullest(); shard != "" {
			fullest = bar(percent) + " " + code(shard)
		}
		lines = append(lines, tableRow(code(c.State.Namespace.String()), key, c.Size(), chunks, fullest))
	}
	return lines
}

func (r *Report) collectionNotes() (notes string) {
	if r.Rest.Collections > 0 {
		notes += "\nThe rest: " + r.Rest.String() + ".\n"
	}
	if len(r.NotFound) > 0 {
		notes += "\nNot found: " + code(wording.List(r.NotFound)) + ".\n"
	}
	return notes
}

func bar(percent int64) string {
	filled := int(min(max(percent+5, 0)/10, 10))
	return fmt.Sprintf("%s%s %d%%", strings.Repeat("█", filled), strings.Repeat("░", 10-filled), percent)
}

// oneLine also drops the characters that reorder the text around them.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// code is a name in a table's cell, in a span that nothing in the name can end.
func code(name string) string {
	if name == "" {
		return ""
	}
	name = strings.ReplaceAll(oneLine(shorten(name, maxName)), "|", `\|`)
	fence := "`"
	for strings.Contains(name, fence) {
		fence += "`"
	}
	if fence != "`" {
		name = " " + name + " "
	}
	return fence + name + fence
}

// markup is what Markdown or GitHub gives a meaning: signs, and the starts of links, mentions, references and emoji.
var markup = regexp.MustCompile(`[\\*~<>\[\]|&$\x60]|\b_+|_+\b|[@#]\b|:[a-z]\w*:|://|www\.`)

// plain keeps a sentence with names in it as text.
func plain(text string) string {
	const wordJoiner = "&#8288;"
	return markup.ReplaceAllStringFunc(oneLine(text), func(match string) string {
		if strings.ContainsAny(match[:1], "@#:w") {
			return match[:1] + wordJoiner + strings.ReplaceAll(match[1:], "_", `\_`)
		}
		return strings.Repeat(`\`+match[:1], len(match))
	})
}
