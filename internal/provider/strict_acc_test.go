//go:build !unit

package provider_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/provider"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
)

func providerSchema(t *testing.T) *tfprotov6.GetProviderSchemaResponse {
	t.Helper()
	schemas, err := providerserver.NewProtocol6(provider.New("test")())().GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	acctest.Must(t, err)
	return schemas
}

// objectLine is a line of a description that starts an object: its depth, its name and its container.
var objectLine = regexp.MustCompile("(?m)^(?:( +)- `(\\w+)`)?.*It is an? (list|map|set|object).* with:$")

// misspellings has, for each object that an attribute's page lists, a value with the unknown name "mistake" in it.
func misspellings(description string) (values []string) {
	var enclosing []string
	for _, match := range objectLine.FindAllStringSubmatch(description, -1) {
		layer := map[string]string{"list": "[{ %s }]", "set": "[{ %s }]", "map": "{ any = { %s } }", "object": "{ %s }"}[match[3]]
		if match[2] != "" {
			layer = match[2] + " = " + layer
		}
		enclosing = append(enclosing[:len(match[1])/2], layer)
		value := "mistake = true"
		for _, layer := range slices.Backward(enclosing) {
			value = fmt.Sprintf(layer, value)
		}
		values = append(values, value)
	}
	return values
}

// misspelt writes a block's body once for each object in its schema.
func misspelt(t *testing.T, schema *tfprotov6.Schema) (bodies []string) {
	t.Helper()
	for _, attribute := range schema.Block.Attributes {
		values := misspellings(attribute.Description)
		isObject := attribute.NestedType != nil || strings.Contains(attribute.ValueType().String(), "Object") || attribute.ValueType().Is(tftypes.DynamicPseudoType)
		if isObject && (attribute.Required || attribute.Optional) && len(values) == 0 && !strings.HasSuffix(attribute.Description, "a list of strings.") {
			t.Errorf("%s is an object that is not strict, or whose page lists no fields", attribute.Name)
		}
		for _, value := range values {
			body := attribute.Name + " = " + value + "\n"
			for _, other := range schema.Block.Attributes {
				if other.Required && other != attribute {
					body += other.Name + " = var.unknown\n"
				}
			}
			bodies = append(bodies, body)
		}
	}
	return bodies
}

func TestEveryObjectRefusesAnUnknownName(t *testing.T) {
	t.Parallel()
	schemas, w := providerSchema(t), acctest.Wrap(t, nil).Workspace()
	w.WriteFile("variables.tf", `variable "unknown" {}`)
	var blocks []string
	for kind, byType := range map[string]map[string]*tfprotov6.Schema{"resource": schemas.ResourceSchemas, "data": schemas.DataSourceSchemas} {
		for name, schema := range byType {
			for i, body := range misspelt(t, schema) {
				blocks = append(blocks, fmt.Sprintf("%s %q \"case%d\" {\n%s}\n", kind, name, i, body))
			}
		}
	}
	for name, action := range schemas.ActionSchemas {
		if len(misspelt(t, action.Schema)) > 0 {
			t.Errorf("%s has an object, which lifecycle.Operation does not make strict", name)
		}
	}
	output := w.Write(strings.Join(blocks, "")).Fail("validate")
	acctest.Equal(t, strings.Count(strings.Join(strings.Fields(output.Text), " "), `has the unknown name "mistake"`), len(blocks))

	for _, body := range misspelt(t, schemas.Provider) {
		w.Write(providerBlock(body) + Zone("EU", "shard0")).Fail("validate").Has(`has the unknown name "mistake"`)
	}
}

func TestObjectsOfferTheNearestName(t *testing.T) {
	RefusedAtValidate(t, map[string]Refusal{
		"hash":    Refused(Collection(`[{ field = "customer_id", hash = true }]`), `key[0] has the unknown name "hash". Did you mean "hashed"?`),
		"prefx":   Refused(Regional+ZoneRanges(`de EU prefx = jsonencode({ region = "DE" })`), `ranges["de"] has the unknown name "prefx". Did you mean "prefix"?`),
		"no zone": Refused(Regional+Block("zone_ranges", OfCollection, "ranges = { de = {} }"), `ranges["de"].zone is required`),
		"text":    Refused(Collection(`["a"]`), "key[0] must be an object, and is a string"),
		"maybe":   Refused(Collection(`[{ field = "a", hashed = "maybe" }]`), "must be a bool"),
	})
}

func TestObjectsTakeEverySpelling(t *testing.T) {
	c := Parallel(t)
	w := c.Workspace()
	w.WriteFile("variables.tf", `
		variable "field" { default = { field = "a", hashed = true } }
		variable "typed" {
		  type    = list(object({ field = string, hashed = optional(bool) }))
		  default = [{ field = "a", hashed = true }]
		}
		variable "absent" {
		  type    = object({ time_field = string })
		  default = null
		}
		output "first" { value = mongoshard_collection.it.key[0].field }`)
	w.Apply(Collection("[var.field]"))
	acctest.Equal(t, c.Key(Coll), "{a:hashed}")
	for _, spelling := range []string{
		"var.typed", `[{ field = "a", hashed = "true" }]`, `toset([{ field = "a", hashed = true }])`, `[tomap({ field = "a", hashed = true })]`,
		`[var.field.hashed ? { field = "a", hashed = true } : { field = "b" }]`,
	} {
		w.Write(Collection(spelling, "timeseries = var.absent")).Settled()
	}

	// The plan cannot tell that this is no change, and apply must keep to the type that it planned.
	w.Writes()
	w.Apply(`resource "terraform_data" "it" { input = "a" }` + "\n" + Collection(`tolist([{ field = terraform_data.it.output, hashed = "true" }])`))
	acctest.Equal(t, w.Writes(), nil)
}
