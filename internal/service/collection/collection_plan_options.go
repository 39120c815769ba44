package collection

import (
	"cmp"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// The server's defaults, and the choices that not every release has.
const (
	strictLevel       = "strict"
	constraintLevel   = "constraint"
	errorAction       = "error"
	errorAndLogAction = "errorAndLog"
)

// noExpiry turns an expiry off, as to omit it leaves it on.
const noExpiry = -1

// collectionOptions are those that a configuration gives. What is nil or empty is left as it is.
type collectionOptions struct {
	Collation                         catalog.Collation
	Validator                         bson.Raw
	ValidationLevel, ValidationAction string
	Clustered, ChangeStreamImages     *bool
	ExpireAfterSeconds                *int64
}

func isOn(flag *bool) bool { return flag != nil && *flag }

// expiry is nil unless documents are to expire.
func (o collectionOptions) expiry() *int64 {
	if o.ExpireAfterSeconds == nil || *o.ExpireAfterSeconds == noExpiry {
		return nil
	}
	return o.ExpireAfterSeconds
}

// emptyDocument is the validator of a collection that has none.
var emptyDocument = bson.Raw{5, 0, 0, 0, 0}

func validatorOf(kind catalog.CollectionKind) bson.Raw {
	if kind.Validator == nil {
		return emptyDocument
	}
	return kind.Validator
}

func expiryOf(kind catalog.CollectionKind) int64 {
	if kind.ExpireAfterSeconds == nil {
		return noExpiry
	}
	return *kind.ExpireAfterSeconds
}

// validationChanges are the fields that bring a collection's validation in line.
func (o collectionOptions) validationChanges(have catalog.CollectionKind) bson.D {
	return fieldsThatAreSet(
		option{o.Validator != nil && !keyspace.SameDocument(o.Validator, validatorOf(have)), plan.Field("validator", o.Validator)},
		option{o.ValidationLevel != "" && o.ValidationLevel != cmp.Or(have.ValidationLevel, strictLevel), plan.Field("validationLevel", o.ValidationLevel)},
		option{o.ValidationAction != "" && o.ValidationAction != cmp.Or(have.ValidationAction, errorAction), plan.Field("validationAction", o.ValidationAction)},
	)
}

func (o collectionOptions) imagesChange(have catalog.CollectionKind) bson.D {
	on := isOn(o.ChangeStreamImages)
	return fieldsThatAreSet(option{o.ChangeStreamImages != nil && on != have.ChangeStreamImages, plan.Field("changeStreamPreAndPostImages", bson.D{plan.Field("enabled", on)})})
}

// applyOptions is the collection as it will be when its key is applied and its indexes are built.
func (s collectionSpec) applyOptions(now catalog.CollectionState) catalog.CollectionState {
	kind := &now.Contents.CollectionKind
	if !kind.Exists {
		now.TimeSeries, kind.Collation, kind.Clustered = s.TimeSeries, s.Options.Collation.OrSimple(), isOn(s.Options.Clustered)
	}
	options := s.Options.validationChanges(*kind)
	elements, _ := kind.Options.Elements() // They came from the server, or there are none.
	for _, element := range elements {
		if !slices.ContainsFunc(options, func(changed bson.E) bool { return changed.Key == element.Key() }) {
			options = append(options, plan.Field(element.Key(), element.Value()))
		}
	}
	kind.Options, _ = bson.Marshal(append(bson.D{}, options...)) // Each part has been encoded before.
	return now
}

// alignOptions creates the collection, or makes the changes that the server allows in place and refuses the others.
func alignOptions(p *plan.Plan, wanted collectionSpec, now collectionState) error {
	want, have, name := wanted.Options, now.Contents.CollectionKind, now.Namespace.String()
	if want.expiry() != nil && wanted.TimeSeries == nil && now.TimeSeries == nil && !isOn(want.Clustered) && !have.Clustered {
		return plan.Refuse("expire_after_seconds", name+" cannot expire as a whole", "Only a time series or a clustered collection can. Set expire_after_seconds on a mongoshard_index of its date field.")
	}
	if !have.Exists {
		p.Then(createCollection(wanted)...)
		return nil
	}
	const remedy = "and the server cannot change that. Say so in the configuration, omit it, or use a new namespace."
	switch {
	case !want.Collation.IsZero() && !want.Collation.Matches(have.Collation):
		return plan.Refuse("collation", "Cannot change collation on "+name, "It was created with another collation (%s), %s", have.Collation, remedy)
	case want.Clustered != nil && *want.Clustered != have.Clustered:
		return plan.Refuse("clustered", "Cannot change clustered on "+name, "It was created with clustered = %t, %s", have.Clustered, remedy)
	case want.ValidationLevel == constraintLevel && have.ValidationLevel != constraintLevel:
		return plan.Refuse("validation_level", "Cannot change validation_level on "+name, "The provider sets %q only on a new collection. Upgrade this one as the server's manual describes.", constraintLevel)
	}
	if err := alignTimeSeries(p, wanted, now.CollectionState); err != nil {
		return err
	}
	alignValidation(p, want, now.CollectionState)
	if change := want.imagesChange(have); change != nil {
		p.Then(modifyCollection(now.Namespace, "switch the change stream images of "+name, change...))
	}
	if want.ExpireAfterSeconds != nil && *want.ExpireAfterSeconds != expiryOf(have) {
		change := plan.Field("expireAfterSeconds", "off")
		if want.expiry() != nil {
			change = plan.Field("expireAfterSeconds", *want.expiry())
		}
		p.Then(modifyCollection(now.Namespace, "change the expiry of "+name, change).WithHazards(expiryHazards(now.OwnExpiry(want.expiry()), now.Namespace, now.Exposure)...))
	}
	return nil
}

// createCollection has no step for a collection that sharding creates just as well.
func createCollection(wanted collectionSpec) []plan.Step {
	want, none := wanted.Options, catalog.CollectionKind{}
	clusteredIndex := bson.D{plan.Field("key", keyspace.RangedKey("_id").BSON()), plan.Field("unique", true)}
	options := slices.Concat(want.validationChanges(none), want.imagesChange(none), fieldsThatAreSet(
		option{wanted.TimeSeries != nil, plan.Field("timeseries", wanted.TimeSeries)},
		option{!want.Collation.IsSimple(), plan.Field("collation", want.Collation)},
		option{isOn(want.Clustered), plan.Field("clusteredIndex", clusteredIndex)},
		option{want.expiry() != nil, plan.Field("expireAfterSeconds", want.expiry())},
	))
	if wanted.Key != nil && len(options) == 0 {
		return nil
	}
	namespace := wanted.Namespace
	return []plan.Step{{Database: namespace.Database, Command: append(bson.D{plan.Field("create", namespace.Collection)}, options...), Reason: "create " + namespace.String()}}
}

func alignValidation(p *plan.Plan, want collectionOptions, now catalog.CollectionState) {
	have := now.Contents.CollectionKind
	changes := want.validationChanges(have)
	if changes == nil {
		return
	}
	step := modifyCollection(now.Namespace, "change the validation of "+now.Namespace.String(), changes...)
	// An option that the configuration omitted until now is not in the plan's own difference.
	if now.Contents.HasDocuments() || have.Validator != nil {
		step = step.WithWarning("The validation of "+now.Namespace.String()+" will change",
			"Its validator is now %s, with the level %s and the action %s. Existing documents are not checked, but writes to them can be refused.",
			keyspace.DocumentJSON(validatorOf(have)), cmp.Or(have.ValidationLevel, strictLevel), cmp.Or(have.ValidationAction, errorAction))
	}
	p.Then(step)
}

// warnOfOmittedExpiry is for a configuration that has just stopped giving one.
func warnOfOmittedExpiry(p *plan.Plan, now catalog.CollectionState) {
	if seconds := now.Contents.ExpireAfterSeconds; seconds != nil {
		p.Warn("Documents of "+now.Namespace.String()+" go on expiring",
			"An omitted option is left as it is, so the server still deletes them after %s. To stop that, write expire_after_seconds = %d.", time.Duration(*seconds)*time.Second, noExpiry)
	}
}
