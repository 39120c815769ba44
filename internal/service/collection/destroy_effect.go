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
