package collection

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// languages are those of a text index, by name and by code.
var languages = strings.Fields(`none danish da dutch nl english en finnish fi french fr german de hungarian hu italian it
	norwegian nb portuguese pt romanian ro russian ru spanish es swedish sv turkish tr`)

// takesCollation is false for the kinds of index that only compare bytes.
func takesCollation(key keyspace.Key) bool {
	return !key.HasType(keyspace.Text) && !key.HasType(keyspace.Planar)
}

// checkIndexOptions refuses options that no server combines.
func checkIndexOptions(i catalog.Index) error {
	if err := cmp.Or(i.Key.CheckIndex(), i.NormalKey().CheckIndex()); err != nil {
		return plan.Refuse("key", "Invalid index key", "%s", plan.Sentence(err))
	}
	summary := strings.TrimSpace("Invalid index " + i.Name)
	switch {
	case strings.Contains(i.Name, catalog.StandInInfix) || strings.ContainsRune(i.Name, 0):
		return plan.Refuse("name", summary, "A name cannot hold a null character, or %q, which marks the provider's temporary indexes.", catalog.StandInInfix)
	case len(i.Key) == 1 && i.Key[0].Name == "_id" && i.Key[0].IsOrdered():
		return plan.Refuse("key", summary, "Every collection has its own index on _id, which serves both directions. Remove this resource.")
	case i.Unique && i.Key.IsHashed():
		return plan.Refuse("unique", summary, "A hashed index cannot be unique. Remove one of the two.")
	case i.Sparse && i.PartialFilter != nil:
		return plan.Refuse("sparse", summary, "An index cannot be both sparse and partial. Remove sparse, and put $exists in the filter.")
	case i.ExpireAfterSeconds != nil && (len(i.Key) > 1 || i.Key[0].Name == "_id" || i.Special()):
		return plan.Refuse("expire_after_seconds", summary, "Only an index on one date field, other than _id, can expire documents.")
	case i.Collated() && !takesCollation(i.Key):
		return plan.Refuse("collation", summary, `A text or 2d index has no collation. Write collation = { locale = "simple" }.`)
	}
	return errors.Join(checkTextOptions(i, summary), checkWildcardOptions(i, summary))
}

func checkTextOptions(i catalog.Index, summary string) error {
	const textOnly = `Only an index with a field of type = "text" has this option. Remove it.`
	switch text, isText := i.Text, i.Key.HasType(keyspace.Text); {
	case !isText && len(text.Weights) > 0:
		return plan.Refuse("weights", summary, textOnly)
	case !isText && text.DefaultLanguage != "":
		return plan.Refuse("default_language", summary, textOnly)
	case !isText && text.LanguageOverride != "":
		return plan.Refuse("language_override", summary, textOnly)
	case text.DefaultLanguage != "" && !slices.Contains(languages, strings.ToLower(text.DefaultLanguage)):
		return plan.Refuse("default_language", summary, "The server has no language %q. Did you mean %q? For any other, write \"none\".", text.DefaultLanguage, wording.Nearest(text.DefaultLanguage, languages))
	case strings.HasPrefix(text.LanguageOverride, "$") || strings.Contains(text.LanguageOverride, "."):
		return plan.Refuse("language_override", summary, "It names a field of the document itself, with no dot or leading $.")
	}
	return nil
}

func checkWildcardOptions(i catalog.Index, summary string) error {
	coversAll := i.Key.HasWildcard() && i.Key.Index(keyspace.AllFields) >= 0
	switch {
	case i.WildcardProjection != nil && !coversAll:
		return plan.Refuse("wildcard_projection", summary, "Only an index on the field %q has this option. Remove it.", keyspace.AllFields)
	case i.Key.HasWildcard() && (i.Unique || i.Sparse):
		return plan.Refuse("key", summary, "A wildcard index cannot be unique, and is sparse by itself. Remove unique and sparse.")
	}
	for _, field := range i.Key {
		if coversAll && !field.IsWildcard() && projects(i.WildcardProjection, field.Name) {
			return plan.Refuse("wildcard_projection", summary, "%q also covers the key's field %q. Leave that field out with wildcard_projection.", keyspace.AllFields, field.Name)
		}
	}
	return nil
}

// projectedPaths splits a projection into the paths that it includes and those that it excludes.
func projectedPaths(projection bson.Raw, prefix string) (included, excluded []string) {
	elements, _ := projection.Elements() // It has been parsed, or is nil.
	for _, element := range elements {
		path := prefix + element.Key()
		number, isNumber := keyspace.WholeNumber(element.Value())
		flag, isFlag := element.Value().BooleanOK()
		switch inner, isObject := element.Value().DocumentOK(); {
		case isObject:
			in, out := projectedPaths(inner, path+".")
			included, excluded = append(included, in...), append(excluded, out...)
		case isNumber && number != 0 || flag:
			included = append(included, path)
		case isNumber || isFlag:
			excluded = append(excluded, path)
		default:
			return nil, nil
		}
	}
	return included, excluded
}

func isWithin(path, root string) bool { return path == root || strings.HasPrefix(path, root+".") }

func checkProjection(projection bson.Raw) error {
	included, excluded := projectedPaths(projection, "")
	paths := slices.Concat(included, excluded)
	for n, path := range paths {
		if err := keyspace.CheckFieldName(path); err != nil {
			return err
		}
		if slices.ContainsFunc(paths[:n], func(other string) bool { return isWithin(path, other) || isWithin(other, path) }) {
			return fmt.Errorf("%q overlaps another field of the projection: give one of the two", path)
		}
	}
	if len(paths) == 0 || len(catalog.Without(included, []string{"_id"})) > 0 && len(catalog.Without(excluded, []string{"_id"})) > 0 {
		return errors.New("give either the fields to index, each as 1, or those to leave out, each as 0; only _id may differ from the rest")
	}
	return nil
}

// projects reports whether a wildcard on all fields covers some of field.
func projects(projection bson.Raw, field string) bool {
	included, excluded := projectedPaths(projection, "")
	if slices.ContainsFunc(included, func(path string) bool { return isWithin(field, path) || isWithin(path, field) }) {
		return true
	}
	return len(catalog.Without(included, []string{"_id"})) == 0 && (len(excluded) > 0 || len(included) == 0) &&
		!slices.ContainsFunc(excluded, func(path string) bool { return isWithin(field, path) })
}

// checkImportable gives the reason, if any, for which no configuration describes an observed index.
func checkImportable(i catalog.Index) error {
	switch {
	case strings.Contains(i.Name, catalog.StandInInfix):
		return errors.New("it stands in for an index whose change was interrupted")
	case len(i.Unexpressed) > 0:
		return fmt.Errorf("mongoshard_index cannot express its options: %s", wording.List(i.Unexpressed))
	case i.PrepareUnique:
		return errors.New("it is halfway to being unique (prepareUnique)")
	}
	if err := errors.Join(checkIndexOptions(i), keyspace.CheckPartialFilter(i.PartialFilter)); err != nil {
		return fmt.Errorf("its definition is not one that mongoshard_index accepts (%s)", err.Error())
	}
	return nil
}
