package collection

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/mongo"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func (m *indexModel) Refresh(ctx context.Context, client *mongo.Client) (bool, error) {
	now := indexState{Name: m.Name.ValueString(), CollectionState: catalog.CollectionState{Namespace: m.Parsed()}}
	importing := m.Key.IsNull()
	if importing {
		if err := client.Fill(ctx, &now.CollectionState, mongo.Options); err != nil || now.Contents.View {
			return false, err
		}
	}
	if err := client.Fill(ctx, &now.CollectionState, mongo.IndexesByShard); err != nil {
		return false, err
	}
	copies := now.copies()
	m.OnEveryShard = types.BoolValue(now.isSettled())
	if len(copies) == 0 {
		// Halfway through a change only the stand-in is there, which the resource must not forget.
		return len(now.standIns()) > 0 && !importing, nil
	}
	// Where shards disagree, on_every_shard says so, and the first shard's copy is shown.
	index := copies[0]
	if importing {
		if err := checkImportable(index); err != nil {
			return false, fmt.Errorf("it cannot be imported, as %w. Leave it unmanaged", err)
		}
	}
	m.refreshKey(ctx, index)
	m.Unique, m.Sparse, m.Hidden = types.BoolValue(index.Unique), types.BoolValue(index.Sparse), types.BoolValue(index.Hidden)
	m.ExpireAfterSeconds = types.Int64PointerValue(index.ExpireAfterSeconds)
	m.PartialFilter = refreshedDocument(m.PartialFilter, index.PartialFilter)
	m.WildcardProjection = refreshedDocument(m.WildcardProjection, index.WildcardProjection)
	if !m.Collation.IsNull() || importing && (index.Collated() || now.Contents.Collated()) {
		m.Collation = refreshedCollation(m.Collation, index.Collation)
	}
	return true, nil
}

// refreshKey reads the key with the text options, as weights can add fields to it.
func (m *indexModel) refreshKey(ctx context.Context, found catalog.Index) {
	recorded := m.spec()
	text := recorded.Text.Normal()
	if !recorded.NormalKey().Equal(found.Key) || !maps.Equal(text.Weights, found.Text.Weights) {
		m.Key, m.Weights = indexKeyValue(ctx, m.Key, found.Key), weightsValue(found.Text.Weights)
	}
	if text.DefaultLanguage != found.Text.DefaultLanguage {
		m.DefaultLanguage = attrs.TextOrNull(found.Text.DefaultLanguage)
	}
	if text.LanguageOverride != found.Text.LanguageOverride {
		m.LanguageOverride = attrs.TextOrNull(found.Text.LanguageOverride)
	}
}

func (m *indexModel) Settings() (s plan.Settings) {
	index := m.spec()
	text := index.Text.Normal()
	s.Add(true, "key", "this index on %s", index.NormalKey())
	// A create may add these two in place, as to the index that sharding has just built.
	s.Add(index.Unique, "unique", "unique = true on this index")
	s.Add(index.ExpireAfterSeconds != nil, "expire_after_seconds", "expire_after_seconds = %s on this index", m.ExpireAfterSeconds)
	s.Add(true, "sparse", "sparse = %t on this index", index.Sparse)
	s.Add(true, "hidden", "hidden = %t on this index", index.Hidden)
	s.Add(!index.Collation.IsZero(), "collation", "the collation %s on this index", index.Collation)
	s.Add(true, "weights", "the weights %v on this index", text.Weights)
	s.Add(true, "default_language", "default_language = %q on this index", text.DefaultLanguage)
	s.Add(true, "language_override", "language_override = %q on this index", text.LanguageOverride)
	s.Add(m.OnEveryShard.ValueBool(), "on_every_shard", "this index alike on every shard")
	return append(s, documentSetting("partial_filter", m.PartialFilter), documentSetting("wildcard_projection", m.WildcardProjection))
}

func indexKeyOf(list types.List) keyspace.Key {
	key := attrs.KeyOf(list)
	for i, element := range list.Elements() {
		key[i].Type = attrs.FieldsOf(element).Text("type")
	}
	return key
}

func indexKeyValue(ctx context.Context, like types.List, key keyspace.Key) types.List {
	elementType, _ := like.ElementType(ctx).(types.ObjectType)
	return types.ListValueMust(elementType, attrs.Mapped(key, func(field keyspace.Field) attr.Value {
		return types.ObjectValueMust(elementType.AttrTypes, attrs.Fields{
			"field":      types.StringValue(field.Name),
			"hashed":     attrs.RefreshedFlag(types.BoolNull(), field.Hashed),
			"descending": attrs.RefreshedFlag(types.BoolNull(), field.Descending),
			"type":       attrs.TextOrNull(field.Type),
		})
	}))
}

func weightsOf(value types.Map) map[string]int64 {
	weights := make(map[string]int64)
	for field, element := range value.Elements() {
		weight, _ := element.(types.Int64)
		weights[field] = weight.ValueInt64()
	}
	return weights
}

func weightsValue(weights map[string]int64) types.Map {
	if len(weights) == 0 {
		return types.MapNull(types.Int64Type)
	}
	elements := make(map[string]attr.Value)
	for field, weight := range weights {
		elements[field] = types.Int64Value(weight)
	}
	return types.MapValueMust(types.Int64Type, elements)
}
