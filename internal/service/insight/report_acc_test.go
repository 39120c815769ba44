//go:build !unit

package insight_test

import (
	"strings"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func reportSource(attributes string) string {
	return "data \"mongoshard_report\" \"it\" {\n" + attributes + "\n}\n"
}

func TestReportShowsZoneBoundsAndNoOthers(t *testing.T) {
	c := acctest.Shared(t)
	const odd = "TESTDB.<b>|`x`"
	w := c.Workspace()
	w.Apply(regions + ZoneRanges(Germany, America))
	c.Insert(Coll, 100, Order)
	c.Insert(odd, 1, Order)
	c.Admin(`{"split":"TESTDB.c","middle":{"region":"DE","customer":"ann@example.com"}}`)

	reader := c.Workspace()
	reader.Apply(reportSource("") + "output \"html\" { value = data.mongoshard_report.it.html }\noutput \"markdown\" { value = data.mongoshard_report.it.markdown }")
	acctest.Equal(t, reader.Writes(), nil)
	reader.WriteFile("page", reader.Output("html"))
	reader.WriteFile("comment", reader.Output("markdown"))
	reader.ReadFile("page").Has("<title>zone TESTDB-EU</title>", "{&#34;region&#34;:&#34;DE&#34;}", "TESTDB.&lt;b&gt;", c.Shards[1].Members[0].Host).Lacks("ann@", "<b>")
	reader.ReadFile("comment").Has("| `TESTDB.c` | `{ region: 1, customer: 1 }` |", "100 documents", "`` TESTDB.<b>\\|`x` ``").Lacks("ann@")

	chosen := acctest.Read[string](reader, reportSource(`namespaces = ["TESTDB.c", "TESTDB.typo"]`), "data.mongoshard_report.it.markdown")
	if strings.Contains(chosen, "<b>") || !strings.Contains(chosen, "Not found: `"+c.DB+".typo`") {
		t.Error(chosen)
	}
	reader.Write(reportSource(`namespaces = ["c"]`)).Fail("validate").Has("is not a namespace")
}
