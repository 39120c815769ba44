package collection

import (
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

func (m *collectionModel) DestroyEffect() string {
	switch m.OnDestroy.ValueString() {
	case plan.Drop:
		return m.ImportID() + " will be dropped, with its documents, indexes and zone ranges."
	case plan.Unshard:
		return m.ImportID() + " will be unsharded, which copies every document."
	}
	return ""
}

func (m *indexModel) DestroyEffect() string {
	switch {
	case m.OnDestroy.ValueString() == plan.Keep:
		return ""
	case m.Unique.ValueBool() && m.OnDestroy.IsNull():
		return "The index will be dropped only if the collection is empty."
	case m.Unique.ValueBool():
		return "The index will be dropped, and duplicates can be written while it is gone."
	}
	return "The index will be dropped, and queries that use it may scan the collection."
}
