package provider_test

import (
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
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

// plain is a value as encoding/json would decode it.
func plain(t *testing.T, value tftypes.Value) any {
	t.Helper()
	var (
		named  map[string]tftypes.Value
		listed []tftypes.Value
		number big.Float
		flag   bool
		text   string
	)
	switch {
	case value.IsNull():
		return nil
	case value.As(&named) == nil:
		object := make(map[string]any)
		for name, part := range named {
			object[name] = plain(t, part)
		}
		return object
	case value.As(&listed) == nil:
		return attrs.Mapped(listed, func(part tftypes.Value) any { return plain(t, part) })
	case value.As(&number) == nil:
		nearest, _ := number.Float64()
		return nearest
	case value.As(&flag) == nil:
		return flag
	}
	acctest.Must(t, value.As(&text))
	return text
}

// withoutNulls also unwraps a dynamic attribute, which state stores beside its type.
func withoutNulls(value any) any {
	switch value := value.(type) {
	case []any:
		return attrs.Mapped(value, withoutNulls)
	case map[string]any:
		if inner, wrapped := value["value"]; wrapped && len(value) == 2 && value["type"] != nil {
			return withoutNulls(inner)
		}
		object := make(map[string]any)
		for name, part := range value {
			if part = withoutNulls(part); part != nil {
				object[name] = part
			}
		}
		return object
	}
	return value
}

func TestReleasedStateOpensWhole(t *testing.T) {
	server := providerserver.NewProtocol6(provider.New("test")())()
	schemas, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	acctest.Must(t, err)
	files, err := filepath.Glob("testdata/state/*.json")
	acctest.Must(t, err)

	opened := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		acctest.Must(t, err)
		var state stateFile
		acctest.Must(t, json.Unmarshal(text, &state))
		for _, resource := range state.Resources {
			for _, instance := range resource.Instances {
				upgraded, err := server.UpgradeResourceState(t.Context(), &tfprotov6.UpgradeResourceStateRequest{
					TypeName: resource.Type, Version: instance.Version, RawState: &tfprotov6.RawState{JSON: instance.Attributes},
				})
				if err != nil || len(upgraded.Diagnostics) > 0 {
					t.Fatalf("%s, %s: %v %+v", file, resource.Type, err, upgraded.Diagnostics)
				}
				got, err := upgraded.UpgradedState.Unmarshal(schemas.ResourceSchemas[resource.Type].ValueType())
				acctest.Must(t, err)
				var want any
				acctest.Must(t, json.Unmarshal(instance.Attributes, &want))
				acctest.Equal(t, withoutNulls(plain(t, got)), withoutNulls(want))
				opened++
			}
		}
	}
	if opened == 0 {
		t.Fatal("no state was found")
	}
}
