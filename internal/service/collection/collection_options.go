package collection

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/attrs"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// maxCollectionExpiry is 55 years. The server refuses a time that reaches back before 1970.
const maxCollectionExpiry = 55 * 365 * 24 * 60 * 60

func optionAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"collation": collationAttribute("How strings compare by default. It cannot be changed later."),
		"validator": schema.StringAttribute{MarkdownDescription: "The filter that written documents must match, given as Extended JSON. `{}` removes it.", Optional: true},
		"validation_level": optionalChoice("`strict` checks every write, `moderate` spares documents that were invalid already, and `off` checks none. `constraint` needs MongoDB 9.0.",
			strictLevel, "moderate", "off", constraintLevel),
		"validation_action":    optionalChoice("`error` refuses an invalid write, and `warn` logs it. `errorAndLog` needs MongoDB 8.1.", errorAction, "warn", errorAndLogAction),
		"clustered":            optionalFlag("Store the documents in the order of `_id`. It cannot be changed later."),
		"change_stream_images": optionalFlag("Keep each document as it was before and after a change, for change streams."),
		"expire_after_seconds": schema.Int64Attribute{
			MarkdownDescription: "Have the server delete each document this long after its time, in a time series, or after the date in its `_id`, in a clustered collection. `-1` turns that off.",
			Optional:            true,
			Validators:          []validator.Int64{int64validator.Between(noExpiry, maxCollectionExpiry)},
		},
	}
}

// optionsModel has the options that are left as they are, and stay out of the state, while they are omitted.
type optionsModel struct {
	Collation          types.Object `tfsdk:"collation"`
	Validator          types.String `tfsdk:"validator"`
	ValidationLevel    types.String `tfsdk:"validation_level"`
	ValidationAction   types.String `tfsdk:"validation_action"`
	Clustered          types.Bool   `tfsdk:"clustered"`
	ChangeStreamImages types.Bool   `tfsdk:"change_stream_images"`
	ExpireAfterSeconds types.Int64  `tfsdk:"expire_after_seconds"`
}

// options takes one that is not known yet to be omitted.
func (m *optionsModel) options() collectionOptions {
	o := collectionOptions{
		Validator: documentOf(m.Validator), ValidationLevel: m.ValidationLevel.ValueString(), ValidationAction: m.ValidationAction.ValueString(),
		Clustered:          ifGiven(m.Clustered, m.Clustered.ValueBool()),
		ChangeStreamImages: ifGiven(m.ChangeStreamImages, m.ChangeStreamImages.ValueBool()),
		ExpireAfterSeconds: ifGiven(m.ExpireAfterSeconds, m.ExpireAfterSeconds.ValueInt64()),
	}
	if attrs.Known(m.Collation) {
		o.Collation = collationOf(m.Collation)
	}
	return o
}

func ifGiven[T any](attribute attr.Value, value T) *T {
	if !attrs.Given(attribute) {
		return nil
	}
	return &value
}

func (m *optionsModel) hasOptions() bool {
	return slices.ContainsFunc([]attr.Value{m.Collation, m.Validator, m.ValidationLevel, m.ValidationAction, m.Clustered, m.ChangeStreamImages, m.ExpireAfterSeconds}, attrs.Given)
}

func (m *optionsModel) checkOptions(timeSeries types.Object) error {
	err := errors.Join(checkCollation(m.Collation), checkDocument("validator", m.Validator, checkValidator))
	if err != nil || !attrs.Given(timeSeries) {
		return err
	}
	o := m.options()
	for attribute, isSet := range map[string]bool{
		"validator": o.Validator != nil, "validation_level": o.ValidationLevel != "", "validation_action": o.ValidationAction != "",
		"clustered": isOn(o.Clustered), "change_stream_images": isOn(o.ChangeStreamImages),
	} {
		if isSet {
			err = errors.Join(err, plan.Refuse(attribute, "Invalid "+attribute, "A time series does not have this option. Remove it."))
		}
	}
	if attrs.Known(timeSeries) {
		err = errors.Join(err, plan.Invalid("timeseries", checkSeriesFields(*timeSeriesOf(timeSeries))))
	}
	return err
}

func checkValidator(filter bson.Raw) error {
	for _, condition := range keyspace.Conditions(filter) {
		if slices.Contains([]string{"$where", "$text", "$near", "$nearSphere", "$geoNear"}, condition.Operator) {
			return fmt.Errorf("the server does not allow %s in a validator: use $jsonSchema or $expr", condition.Operator)
		}
	}
	return nil
}

func checkSeriesFields(series keyspace.TimeSeries) error {
	switch {
	case strings.Contains(series.TimeField+series.MetaField, "."):
		return errors.New("time_field and meta_field are fields of the document itself, with no dot")
	case series.MetaField == series.TimeField || series.MetaField == "_id":
		return errors.New("meta_field must differ from time_field and from _id")
	case series.MetaField != "":
		return cmp.Or(keyspace.CheckFieldName(series.TimeField), keyspace.CheckFieldName(series.MetaField))
	}
	return keyspace.CheckFieldName(series.TimeField)
}

// refreshOptions reads those that the model has and, on import, those that are not at the server's default.
func (m *optionsModel) refreshOptions(found catalog.CollectionKind, importing bool) {
	shows := func(attribute attr.Value, isSet bool) bool { return !attribute.IsNull() || importing && isSet }
	if shows(m.Collation, found.Collated()) {
		m.Collation = refreshedCollation(m.Collation, found.Collation)
	}
	if shows(m.Validator, found.Validator != nil) {
		m.Validator = refreshedDocument(m.Validator, validatorOf(found))
	}
	if level := cmp.Or(found.ValidationLevel, strictLevel); shows(m.ValidationLevel, level != strictLevel) {
		m.ValidationLevel = types.StringValue(level)
	}
	if action := cmp.Or(found.ValidationAction, errorAction); shows(m.ValidationAction, action != errorAction) {
		m.ValidationAction = types.StringValue(action)
	}
	if shows(m.Clustered, found.Clustered) {
		m.Clustered = types.BoolValue(found.Clustered)
	}
	if shows(m.ChangeStreamImages, found.ChangeStreamImages) {
		m.ChangeStreamImages = types.BoolValue(found.ChangeStreamImages)
	}
	if shows(m.ExpireAfterSeconds, found.ExpireAfterSeconds != nil) {
		m.ExpireAfterSeconds = types.Int64Value(expiryOf(found))
	}
}

// optionSettings leaves out the options that cannot change, as the planner refuses any difference in those.
func (m *optionsModel) optionSettings() (s plan.Settings) {
	o := m.options()
	if o.Validator != nil && !keyspace.SameDocument(o.Validator, emptyDocument) {
		s = append(s, documentSetting("validator", m.Validator))
	}
	s.Add(cmp.Or(o.ValidationLevel, strictLevel) != strictLevel, "validation_level", "the validation level %s", o.ValidationLevel)
	s.Add(cmp.Or(o.ValidationAction, errorAction) != errorAction, "validation_action", "the validation action %s", o.ValidationAction)
	s.Add(isOn(o.ChangeStreamImages), "change_stream_images", "change stream images")
	s.Add(o.expiry() != nil, "expire_after_seconds", "an expiry after %s seconds", m.ExpireAfterSeconds)
	return s
}
