package provider_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/provider"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
)

type stateFile struct {
	Resources []struct {
		Type      string
		Instances []struct {
			Version    int64 `json:"schema_version"`
			Attributes json.RawMessage
		}
	}
}

func TestReleasedStateOpensWhole(t *testing.T) {
	server := providerserver.NewProtocol6(provider.New("test")())()
	schemas, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	acctest.Must(t, err)
	files, err := filepath.Glob("testdata/state/*.json")
	acctest.Must(t, err)

	current := make(map[string]bool)
	for _, file := range files {
		text, err := os.ReadFile(file)
		acctest.Must(t, err)
		var state stateFile
		acctest.Must(t, json.Unmarshal(text, &state))
		for _, resource := range state.Resources {
			schema := schemas.ResourceSchemas[resource.Type]
			for _, instance := range resource.Instances {
				written := &tfprotov6.RawState{JSON: instance.Attributes}
				opened, err := server.UpgradeResourceState(t.Context(), &tfprotov6.UpgradeResourceStateRequest{TypeName: resource.Type, Version: instance.Version, RawState: written})
				if err != nil || len(opened.Diagnostics) > 0 {
					t.Fatalf("%s, %s: %v %+v", file, resource.Type, err, opened.Diagnostics)
				}
				if instance.Version != schema.Version {
					continue
				}
				// Unlike the framework, this fails on an attribute that the schema has lost.
				want, err := written.Unmarshal(schema.ValueType())
				acctest.Must(t, err)
				got, err := opened.UpgradedState.Unmarshal(schema.ValueType())
				acctest.Must(t, err)
				acctest.Equal(t, got.String(), want.String())
				current[resource.Type] = true
			}
		}
	}
	acctest.Equal(t, slices.Sorted(maps.Keys(current)), slices.Sorted(maps.Keys(schemas.ResourceSchemas)))
}
