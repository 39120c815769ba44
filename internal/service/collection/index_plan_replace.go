package collection

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// No command renames an index. So a new definition is first built as a stand-in, under another
// name, which serves and enforces while the old index is dropped and the new one is built.

// standInField is in no document, so it changes neither order nor uniqueness.
const standInField = "_mongoshard_stand_in"

func (s indexState) isStandIn(i catalog.Index) bool {
	return strings.HasPrefix(i.Name, s.Name+catalog.StandInInfix)
}

func (s indexState) standIns() []string { return s.Contents.IndexNames(s.isStandIn) }

// standInFor works as wanted does, but has a key that lets the server keep both.
func (s indexState) standInFor(wanted catalog.Index) catalog.Index {
	standIn := wanted
	standIn.Key = slices.Clone(wanted.Key)
	last := len(wanted.Key) - 1
	for last >= 0 && !wanted.Key[last].IsOrdered() {
		last--
	}
	if last >= 0 {
		standIn.Key[last].Irregular = true
	}
	_, hasTwin := s.Contents.FindIndex(func(i catalog.Index) bool { return !s.isStandIn(i) && i.Excludes(standIn) })
	if last < 0 || hasTwin || s.Sharding != nil && wanted.Supports(s.Sharding.Key) && !standIn.Supports(s.Sharding.Key) {
		name := standInField
		if s.TimeSeries != nil && s.TimeSeries.MetaField != "" {
			name = s.TimeSeries.MetaField + "." + name
		}
		standIn.Key, standIn.ExpireAfterSeconds = slices.Concat(wanted.Key, keyspace.RangedKey(name)), nil
	}
	digest := sha256.Sum256(fmt.Append(nil, standIn.Key, standIn.Unique, standIn.Sparse, standIn.Collation,
		keyspace.CanonicalDocument(standIn.PartialFilter), keyspace.CanonicalDocument(standIn.WildcardProjection)))
	standIn.Name = fmt.Sprintf("%s%s%x", wanted.Name, catalog.StandInInfix, digest[:3])
	return standIn
}

// obsolete names the indexes that must go before wanted can be built. p gets those that are not this resource's to drop.
func (s indexState) obsolete(p *plan.Plan, wanted catalog.Index) (names []string) {
	// collMod fails on a shard that lacks the index, and to give it the old copy first could expire documents early.
	lacking := !s.Contents.OnEveryShard(wanted.Name)
	if s.anyCopy(func(i catalog.Index) bool { return i.NeedsRebuild(wanted) || lacking && !i.Same(wanted) }) {
		names = append(names, wanted.Name)
	} else if !lacking {
		return nil
	}
	for _, name := range s.Contents.IndexNames(func(i catalog.Index) bool {
		return i.Name != wanted.Name && (i.Excludes(wanted) || s.isMadeForKey(i) && i.SameEntries(wanted) && !i.Unique && !s.Contents.HasDocuments())
	}) {
		if s.mayDrop(name) {
			names = append(names, name)
		} else {
			p.Needs(s.refuseRival(name, wanted))
		}
	}
	return names
}

// mayDrop reports whether an index under another name is this resource's to replace.
func (s indexState) mayDrop(name string) bool {
	if slices.ContainsFunc(s.Siblings.Indexes, catalog.Named(name)) {
		return false
	}
	// A stand-in shows that an earlier apply began to.
	return len(s.standIns()) > 0 || slices.ContainsFunc(s.Siblings.Released, catalog.Named(name)) ||
		slices.ContainsFunc(s.Contents.Copies(catalog.Named(name)), s.isMadeForKey)
}

// isMadeForKey reports whether it is the index that came with the shard key, or with a time series.
func (s indexState) isMadeForKey(i catalog.Index) bool {
	name := strings.TrimSuffix(i.Name, keyIndexSuffix)
	staysKey := s.ShardedOn(i.Key) && (s.Siblings.Collection == nil || s.Siblings.Collection.Key.Equal(i.Key))
	return i.Expiry() == nil && (name == i.Key.IndexName() || name == s.TimeSeries.BucketKey(i.Key).IndexName()) &&
		(staysKey && i.Covers(i.Key) || s.TimeSeries != nil && i.Key.Equal(s.TimeSeries.OwnIndexKey()))
}

func (s indexState) refuseRival(name string, wanted catalog.Index) *plan.Refusal {
	summary := "The same index is already on "
	if wanted.Key.HasType(keyspace.Text) {
		summary = "A text index is already on "
	}
	return plan.Refuse("name", summary+s.Namespace.String(),
		"It is named %q, and the server keeps only one. Unless this apply drops that one first, which it does not under create_before_destroy, write name = %[1]q to manage it.", name)
}

func replaceIndex(p *plan.Plan, wanted catalog.Index, obsolete []string, now indexState) error {
	old := now.Contents.Copies(func(i catalog.Index) bool { return slices.Contains(obsolete, i.Name) })
	for _, index := range old {
		if len(index.Unexpressed) > 0 {
			return plan.Refuse("name", fmt.Sprintf("Cannot change index %s on %s", index.Name, now.Namespace),
				"The change needs a new build, which would lose what this resource cannot express: %s. Declare the new index under another name.", wording.List(index.Unexpressed))
		}
	}
	// A longer key than before could meet an array, and then supports no shard key.
	if now.needsForKey(obsolete...) && (!now.backsKey(wanted) || !wanted.Key.Equal(now.Sharding.Key) && !wanted.Key.Equal(old[0].Key)) {
		return now.refuseLastKeyIndex(obsolete[0])
	}
	if wanted.Key.HasType(keyspace.Text) {
		replaceByText(p, wanted, obsolete, now)
		return nil
	}
	standIn, built := now.standInFor(wanted), 0
	if err := standIn.Key.CheckIndex(); err != nil {
		return plan.Refuse("key", fmt.Sprintf("Cannot change index %s on %s", wanted.Name, now.Namespace), "No index can stand in for it meanwhile. Declare the new index under another name.")
	}
	if !now.Contents.OnEveryShard(standIn.Name) {
		step := now.buildNew(standIn)
		if built = 1; step.Warning != nil {
			step = step.WithWarning(fmt.Sprintf("Index %s will be rebuilt on %s", wanted.Name, now.Namespace),
				"So that there is no gap, %s is built twice, first as %s. Each build reads the whole collection (%s) and loads its shards. Reads and writes go on, but a hint that names the index fails during the second.",
				wanted.Key, standIn.Name, now.Contents.Size)
		}
		p.Then(step)
	}
	for _, name := range obsolete {
		p.AfterReadBack(dropIndex(now.Namespace, name))
	}
	build := now.buildNew(wanted)
	if built > 0 {
		build.Warning = nil
	}
	p.Then(build)
	if !slices.Contains(now.standIns(), standIn.Name) {
		p.AfterReadBack(dropIndex(now.Namespace, standIn.Name))
	}
	return now.checkRoom(wanted, built)
}

// replaceByText has a gap, as a collection can have only one text index. If the build fails, the old index is built again.
func replaceByText(p *plan.Plan, wanted catalog.Index, obsolete []string, now indexState) {
	build := now.buildNew(wanted)
	for _, name := range obsolete {
		p.Then(now.dropForGood(name))
		if copies := now.Contents.Copies(catalog.Named(name)); now.Contents.IsUniform(name) {
			build.Undo = append(build.Undo, buildIndex(copies[0], now.CollectionState))
		}
	}
	p.Then(build)
	if now.Contents.HasDocuments() {
		p.Warn(fmt.Sprintf("Text search on %s will have a gap", now.Namespace),
			"The server allows one text index on a collection, so the old one is dropped first. $text queries fail until %s is built.", wanted.Name)
	}
}

// backsKey reports whether the index is enough for the shard key, and for its uniqueness.
func (s indexState) backsKey(i catalog.Index) bool {
	return i.Supports(s.Sharding.Key) && (!s.Sharding.Unique || i.IsID() || i.Unique && i.Key.Equal(s.Sharding.Key))
}

// needsForKey reports whether the shard key is backed by the named indexes alone.
func (s indexState) needsForKey(names ...string) bool {
	if s.Sharding == nil {
		return false
	}
	isNamed := func(i catalog.Index) bool { return slices.Contains(names, i.Name) }
	_, another := s.Contents.FindIndex(func(i catalog.Index) bool {
		isChanging := slices.ContainsFunc(s.Siblings.Indexes, func(declared catalog.Index) bool {
			return declared.Name == i.Name && !resolveOn(s.CollectionState, declared).Same(i)
		})
		return !isNamed(i) && !s.isStandIn(i) && !isChanging && s.backsKey(i) && (i.IsID() || s.Contents.IsUniform(i.Name))
	})
	return !another && slices.ContainsFunc(s.Contents.Copies(isNamed), func(i catalog.Index) bool {
		// The collection shows a hidden index on the key's own fields again.
		return i.Supports(s.Sharding.Key) || i.Covers(s.Sharding.Key) && i.Key.Equal(s.Sharding.Key)
	})
}

func (s indexState) refuseLastKeyIndex(name string) error {
	if s.Sharding.Unique {
		return plan.Refuse("name", fmt.Sprintf("Invalid index %s on %s", s.Name, s.Namespace),
			"%s is the only index that supports the shard key %s and keeps it unique, so it must stay as it is. Declare the new index under another name.", name, s.Sharding.Key)
	}
	return plan.Refuse("name", fmt.Sprintf("Invalid index %s on %s", s.Name, s.Namespace),
		"%s is the only index that supports the shard key %s, so it cannot be hidden or changed in this way. First add another that starts with the key.", name, s.Sharding.Key)
}
