package provider

import "testing"

// identified is the canonical form of an import ID, or false if it is refused.
func identified[M any, P model[M]](id string) (string, bool) {
	m := P(new(M))
	err := m.Identify(id)
	return m.ImportID(), err == nil
}

func FuzzImportID(f *testing.F) {
	for _, id := range []string{"", "cluster", "balancer", "shop.orders", "a.b/c/d%2F", "a.b/%25", "shard0/DB3", "[::1]:1", "/"} {
		f.Add(id)
	}
	f.Fuzz(func(t *testing.T, id string) {
		for name, identify := range map[string]func(string) (string, bool){
			"balancer": identified[balancerModel], "chunk_size": identified[chunkSizeModel], "collection": identified[collectionModel],
			"database": identified[databaseModel], "index": identified[indexModel], "reporting_member": identified[memberModel],
			"shard": identified[shardModel], "zone": identified[zoneModel],
		} {
			canonical, accepted := identify(id)
			if again, ok := identify(canonical); accepted && (!ok || again != canonical) {
				t.Errorf("%s: %q became %q, which became %q", name, id, canonical, again)
			}
		}
	})
}
