package attrs

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// TextMap is a map of strings. It is empty, not null, for nil.
func TextMap(texts map[string]string) types.Map {
	elements := make(map[string]attr.Value, len(texts))
	for name, text := range texts {
		elements[name] = types.StringValue(text)
	}
	return types.MapValueMust(types.StringType, elements)
}

// TextsOf is the reverse of TextMap. A null or unknown map is empty.
func TextsOf(value types.Map) map[string]string {
	elements, texts := Fields(value.Elements()), make(map[string]string)
	for name := range elements {
		texts[name] = elements.Text(name)
	}
	return texts
}
