package keyspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// maxFilterLevels is how many levels of $and and $or the server takes in a partial filter.
const maxFilterLevels = 3

var partialOperators = []string{"$eq", "$gt", "$gte", "$lt", "$lte", "$in", "$all", "$type", "$exists", "$geoWithin", "$geoIntersects"}

// CheckPartialFilter refuses what the server does not allow in an index's filter.
func CheckPartialFilter(filter bson.Raw) error { return checkClause(filter, 0) }

func checkClause(clause bson.Raw, level int) error {
	elements, conditions := elementsOf(clause), 0
	for _, element := range elements {
		conditions += max(len(operatorsOf(element.Value())), 1)
	}
	// Several conditions are one more $and.
	if conditions > 1 {
		level++
	}
	if level > maxFilterLevels {
		return fmt.Errorf("the server allows %d levels of $and and $or, counting an object with several conditions as one: flatten the filter", maxFilterLevels)
	}
	for _, element := range elements {
		check := checkCondition
		if element.Key() == "$and" || element.Key() == "$or" {
			check = func(list bson.RawElement) error { return checkClauses(list, level+1) }
		}
		if err := check(element); err != nil {
			return err
		}
	}
	return nil
}

func checkClauses(list bson.RawElement, level int) error {
	clauses := clausesOf(list.Value())
	if len(clauses) == 0 {
		return fmt.Errorf("%s takes a list of one or more objects", list.Key())
	}
	for _, clause := range clauses {
		if err := checkClause(clause, level); err != nil {
			return err
		}
	}
	return nil
}

func checkCondition(condition bson.RawElement) error {
	if strings.HasPrefix(condition.Key(), "$") {
		return unsupportedOperator(condition.Key())
	}
	if condition.Value().Type == bson.TypeRegex {
		return unsupportedOperator("a regular expression")
	}
	for _, operator := range operatorsOf(condition.Value()) {
		exists, isFlag := operator.Value().BooleanOK()
		number, isNumber := WholeNumber(operator.Value())
		switch {
		case !slices.Contains(partialOperators, operator.Key()):
			return unsupportedOperator(operator.Key())
		case operator.Key() == "$exists" && (isFlag && !exists || isNumber && number == 0 || operator.Value().Type == bson.TypeNull):
			return errors.New(`the server allows only "$exists" = true in an index's filter: compare the field with null instead`)
		}
	}
	return nil
}

func unsupportedOperator(name string) error {
	return fmt.Errorf(`the server does not allow %s in an index's filter, only $and, $or, %s. To leave out nulls, name the field's type, as in { "$type" = "string" }`,
		name, strings.Join(partialOperators, ", "))
}

// operatorsOf is empty for a value that is compared as it is.
func operatorsOf(value bson.RawValue) []bson.RawElement {
	document, _ := value.DocumentOK()
	if elements := elementsOf(document); len(elements) > 0 && strings.HasPrefix(elements[0].Key(), "$") && !slices.Contains([]string{"$ref", "$id", "$db"}, elements[0].Key()) {
		return elements
	}
	return nil
}

// clausesOf is empty unless the value is a list of objects.
func clausesOf(value bson.RawValue) (clauses []bson.Raw) {
	list, _ := value.ArrayOK()
	for _, element := range elementsOf(bson.Raw(list)) {
		clause, isObject := element.Value().DocumentOK()
		if !isObject {
			return nil
		}
		clauses = append(clauses, clause)
	}
	return clauses
}

// Condition is one comparison in a filter. An operator such as $expr has no field.
type Condition struct {
	Field, Operator string
	Operand         bson.RawValue
}

// Conditions lists those of a filter, however $and, $or and $nor combine them.
func Conditions(filter bson.Raw) (conditions []Condition) {
	for _, element := range elementsOf(filter) {
		switch name, operators := element.Key(), operatorsOf(element.Value()); {
		case slices.Contains([]string{"$and", "$or", "$nor"}, name):
			for _, clause := range clausesOf(element.Value()) {
				conditions = append(conditions, Conditions(clause)...)
			}
		case strings.HasPrefix(name, "$"):
			conditions = append(conditions, Condition{"", name, element.Value()})
		case operators == nil:
			conditions = append(conditions, Condition{name, "$eq", element.Value()})
		default:
			for _, operator := range operators {
				conditions = append(conditions, Condition{name, operator.Key(), operator.Value()})
			}
		}
	}
	return conditions
}

// CheckPartialFilter refuses a condition that the server cannot turn into one on buckets.
func (t *TimeSeries) CheckPartialFilter(filter bson.Raw) error {
	for _, c := range Conditions(filter) {
		if t.IsMeta(c.Field) || c.Operator == "$exists" || strings.HasPrefix(c.Operator, "$geo") {
			continue
		}
		operands := []bson.RawValue{c.Operand}
		if list, isList := c.Operand.ArrayOK(); isList && (c.Operator == "$in" || c.Operator == "$all") {
			operands, _ = list.Values() // The filter has been parsed.
		}
		if c.Operator == "$type" || slices.ContainsFunc(operands, func(v bson.RawValue) bool {
			return v.Type == bson.TypeNull || v.Type == bson.TypeEmbeddedDocument || v.Type == bson.TypeArray || c.Field == t.TimeField && v.Type != bson.TypeDateTime
		}) {
			return fmt.Errorf("in a time series, a filter can only compare %q with a plain value, and the time field with a date. Only the meta field takes $type, null, objects and lists", c.Field)
		}
	}
	return nil
}
