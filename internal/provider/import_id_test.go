package provider

import (
	"testing"
)

func FuzzImportID(f *testing.F) {
	for _, id := range []string{"", "cluster", "balancer", "shop.orders", "a.b/c/d%2F", "a.b/%25", "shard0/DB3", "[::1]:1", "/"} {
		f.Add(id)
	}
	f.Fuzz(func(t *testing.T, id string) {
		for _, definition := range Definitions() {
			canonical, refused := definition.CanonicalID(id)
			if again, err := definition.CanonicalID(canonical); refused == nil && (err != nil || again != canonical) {
				t.Errorf("%s: %q became %q, which became %q", definition.TypeName(), id, canonical, again)
			}
		}
	})
}
