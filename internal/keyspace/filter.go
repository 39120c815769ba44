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

// FilterNames lists the fields that a filter has conditions on, and the operators that it uses directly on them or beside them.
func FilterNames(filter bson.Raw) (names []string) {
	for _, element := range elementsOf(filter) {
		if !slices.Contains([]string{"$and", "$or", "$nor"}, element.Key()) {
			names = append(names, element.Key())
			for _, operator := range operatorsOf(element.Value()) {
				names = append(names, operator.Key())
			}
			continue
		}
		for _, clause := range clausesOf(element.Value()) {
			names = append(names, FilterNames(clause)...)
		}
	}
	return names
}
