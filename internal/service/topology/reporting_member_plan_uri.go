package topology

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
)

// ReadTags are the tags that a connection string can name. Drivers split them
// at commas and colons after they undo any escaping, and servers keep names
// that start with $ to themselves.
func ReadTags(tags map[string]string) map[string]string {
	usable := maps.Clone(tags)
	maps.DeleteFunc(usable, func(name, value string) bool {
		return value == "" || strings.ContainsAny(name+value, ",:") || strings.HasPrefix(name, "$")
	})
	return usable
}

// connectionString reaches the member and, if it is found by its tags, those that share them.
func connectionString(e catalog.Endpoint, shard, set string, member catalog.SetMember) string {
	hosts, options := e.Hosts, []string{"readPreference=secondary"}
	if tags := ReadTags(member.Tags); member.Discoverable() && len(tags) > 0 {
		var pairs []string
		for _, name := range slices.Sorted(maps.Keys(tags)) {
			pairs = append(pairs, escapeOption(name)+":"+escapeOption(tags[name]))
		}
		options = append(options, "readPreferenceTags="+strings.Join(pairs, ","))
		if shard == "" {
			options = append(options, "replicaSet="+escapeOption(set))
		}
	} else {
		hosts, options = []string{member.Host}, append(options, "directConnection=true")
	}
	if e.TLS {
		options = append(options, "tls=true")
	}
	return "mongodb://" + strings.Join(hosts, ",") + "/?" + strings.Join(options, "&")
}

// escapeOption writes a space as %20, since not every driver reads + as one.
func escapeOption(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
