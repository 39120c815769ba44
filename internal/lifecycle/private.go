package lifecycle

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// The keys of a resource's private state.
const (
	// clusterKey has the ID of the cluster that the state came from.
	clusterKey = "cluster"
	// importedKey is set from an import until the resource is next applied.
	importedKey = "imported"
	// planKey has a token that links the two plans of a replacement.
	planKey = "plan"
)

type private interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// privateText is empty for a key that is not set.
func privateText(ctx context.Context, from private, key string) (text string) {
	stored, _ := from.GetKey(ctx, key) // It fails only for the framework's own keys.
	_ = json.Unmarshal(stored, &text)
	return text
}

// setPrivate removes the key for empty text.
func setPrivate(ctx context.Context, to private, key, text string, diags *diag.Diagnostics) {
	var stored []byte
	if text != "" {
		stored, _ = json.Marshal(text) // A string always has an encoding.
	}
	diags.Append(to.SetKey(ctx, key, stored)...)
}
