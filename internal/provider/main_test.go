package provider_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/acctest"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/provider"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// runSteps runs steps under terraform-plugin-testing, which ends each with an
// empty plan, then destroys everything and calls destroyed.
func runSteps(t *testing.T, c *acctest.Cluster, destroyed func(), steps ...resource.TestStep) {
	t.Helper()
	for i, step := range steps {
		if step.Config != "" {
			steps[i].Config = fmt.Sprintf("provider \"mongoshard\" {\n  uri = %q\n}\n%s", c.URI(), c.Expand(step.Config))
		}
	}
	resource.Test(t, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			"mongoshard": providerserver.NewProtocol6WithError(provider.New("test")()),
		},
		Steps:        steps,
		CheckDestroy: check(destroyed),
	})
}

// check adapts assertions on the cluster.
func check(assert func()) resource.TestCheckFunc {
	return func(*terraform.State) error {
		assert()
		return nil
	}
}

// importStep checks that importing gives the state that apply left.
func importStep(address string, ignore ...string) resource.TestStep {
	return resource.TestStep{ResourceName: address, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: ignore}
}

// wrapped matches text however the CLI wraps it.
func wrapped(text string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(text), " ", `\s+`))
}

// parallel is the shared cluster, for a test that keeps to its own database and zones.
func parallel(t *testing.T) *acctest.Cluster {
	t.Helper()
	t.Parallel()
	return acctest.Shared(t)
}

// block writes a resource named "it", with one attribute a line.
func block(kind string, attributes ...string) string {
	return named(kind, "it", attributes...)
}

func named(kind, name string, attributes ...string) string {
	return fmt.Sprintf("resource \"mongoshard_%s\" %q {\n%s\n}\n", kind, name, strings.Join(attributes, "\n"))
}

// key writes a key from fields such as "region" and "_id:hashed".
func key(fields ...string) string {
	parts := make([]string, len(fields))
	for i, field := range fields {
		name, option, _ := strings.Cut(field, ":")
		parts[i] = fmt.Sprintf("{ field = %q }", name)
		if option != "" {
			parts[i] = fmt.Sprintf("{ field = %q, %s = true }", name, option)
		}
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// coll is the namespace that collection shards.
const coll = "TESTDB.c"

// ofCollection ties a resource to the one that collection writes.
const ofCollection = "namespace = mongoshard_collection.it.namespace\nkey = mongoshard_collection.it.key"

func collection(shardKey string, attributes ...string) string {
	return block("collection", append([]string{`namespace = "` + coll + `"`, "key = " + shardKey}, attributes...)...)
}

// zone writes the zone TESTDB-name, which mongoshard_zone.name.name refers to.
func zone(name string, shards ...string) string {
	return named("zone", name, `name = "TESTDB-`+name+`"`, `shards = ["`+strings.Join(shards, `", "`)+`"]`)
}

// ranges writes a map from entries such as `de EU prefix = jsonencode(...)`: a label, a zone and bounds.
func ranges(entries ...string) string {
	var text strings.Builder
	for _, entry := range entries {
		parts := strings.SplitN(entry, " ", 3)
		fmt.Fprintf(&text, "%s = { zone = mongoshard_zone.%s.name, %s }\n", parts[0], parts[1], parts[2])
	}
	return "{\n" + text.String() + "}"
}

func zoneRanges(entries ...string) string {
	return block("zone_ranges", ofCollection, "ranges = "+ranges(entries...))
}

// refusal is a configuration and what its error must say.
type refusal struct {
	config string
	says   []string
}

// refusedAtValidate checks each configuration with no cluster in reach.
func refusedAtValidate(t *testing.T, cases map[string]refusal) {
	t.Helper()
	t.Parallel()
	w := acctest.Wrap(t, nil).Workspace()
	for name, refused := range cases {
		t.Log(name)
		w.Write(refused.config).Fail("validate").Has(refused.says...)
	}
}
