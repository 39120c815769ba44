package keycheck

import (
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

const rows = 2000

type generator func(i int) bson.RawValue

func number(of func(i int) int) generator {
	return func(i int) bson.RawValue { return keyspace.Int64(int64(of(i))) }
}

func dates(step time.Duration, documentsEach int) generator {
	return func(i int) bson.RawValue {
		return bson.RawValue{Type: bson.TypeDateTime, Value: keyspace.Int64(int64(i/documentsEach) * step.Milliseconds()).Value}
	}
}

var (
	rising   = number(func(i int) int { return i })
	shuffled = number(func(i int) int { return i * 787 % rows })
)

func inGroupsOf(size int) generator { return number(func(i int) int { return i / size }) }

// sampled gives the key's first field the values of first, and any other field shuffled ones.
func sampled(key string, n int, first generator) Subject {
	subject := subjectOf(key)
	subject.Sample = Sample{Fields: subject.FieldsToSample(), Whole: true}
	for i := range n {
		row := Row{Values: []bson.RawValue{first(i)}, Sizes: make([]int, len(subject.Sample.Fields)), RecordID: int64(i + 1), Run: i * 50 / n}
		for range subject.Sample.Fields[1:] {
			row.Values = append(row.Values, shuffled(i))
		}
		subject.Sample.Rows = append(subject.Sample.Rows, row)
	}
	return subject
}

func oneValueIn(documents int) generator {
	return func(i int) bson.RawValue {
		if i%documents == 0 {
			return keyspace.Int64(-1)
		}
		return shuffled(i)
	}
}

func TestKeysWithData(t *testing.T) {
	for label, test := range map[string]struct {
		key   string
		first generator
		want  string
	}{
		"counter":                {"aid", rising, "monotonic"},
		"hashed counter":         {"aid#", rising, ""},
		"counter of owners":      {"user_id", rising, "monotonic"},
		"counter with lines":     {"order_id line", inGroupsOf(3), "monotonic"},
		"half-ordered":           {"a", number(func(i int) int { return i + i*787%rows*3/4 }), "monotonic?"},
		"shuffled time":          {"created_at", shuffled, ""},
		"shuffled _id":           {"_id", shuffled, ""},
		"tenant by tenant":       {"tenant b", inGroupsOf(4), "monotonic?"},
		"anything by anything":   {"a b", inGroupsOf(50), "monotonic?"},
		"days":                   {"a b", dates(24*time.Hour, 50), "monotonic?"},
		"instants of a big load": {"a b", dates(time.Millisecond, 50), "monotonic"},
		"even and few":           {"a", number(func(i int) int { return i % 3 }), "low_cardinality"},
		"few, then many":         {"a b", number(func(i int) int { return i % 3 }), ""},
		"many statuses":          {"status", shuffled, ""},
		"a fifth":                {"user", oneValueIn(5), "hot_value"},
		"a sixth":                {"user", oneValueIn(6), ""},
		"a fifth, then many":     {"user b", oneValueIn(5), ""},
		"never there":            {"a", func(int) bson.RawValue { return bson.RawValue{Type: bson.TypeNull} }, "absent_field"},
	} {
		expect(t, label, sampled(test.key, rows, test.first), test.want)
	}
}

func TestASmallSampleFallsBackOnNames(t *testing.T) {
	expect(t, "counter", sampled("aid", minDocuments-1, rising), "")
	expect(t, "time", sampled("created_at", minDocuments-1, shuffled), "monotonic")
	expect(t, "array", sampled("a", 1, func(int) bson.RawValue { return bson.RawValue{Type: bson.TypeArray} }), "invalid")
}

func TestAnAbsentFieldNeedsNoBigSample(t *testing.T) {
	subject := sampled("a b", 1, func(int) bson.RawValue { return bson.RawValue{Type: bson.TypeNull} })
	expect(t, "absent", subject, "absent_field")
	subject.Declared.Accept = map[Rule]string{AbsentField: "the next release writes it"}
	expect(t, "waived", subject, "")
}

func TestValuesMetInOneRunImplyMore(t *testing.T) {
	for documentsEach, want := range map[int]string{40: "", 120: "low_cardinality"} {
		subject := sampled("a#", rows, inGroupsOf(documentsEach))
		subject.Sample.Whole = false
		expect(t, "runs of 40", subject, want)
	}
}

func TestAValueNearTheChunkSize(t *testing.T) {
	for bytes, want := range map[int64]string{500 << 20: "", 700 << 20: "hot_value?"} {
		subject := sampled("a", rows, oneValueIn(10))
		subject.ChunkSizeBytes, subject.Now.Contents.Size.Bytes = 128<<20, bytes
		expect(t, "a tenth", subject, want)
	}
}

func TestStorageOrderOfAShardedCollection(t *testing.T) {
	for _, test := range []struct {
		key   string
		first generator
		want  string
	}{
		{"present b", rising, "monotonic"},
		{"present b", number(func(i int) int { return i/500*500 + i*787%500 }), ""},     // Stored chunk by chunk.
		{"present b", number(func(i int) int { return (i + 500) % rows }), "monotonic"}, // Its first chunk came back.
		{"other", rising, "monotonic"},
		{"created_at", shuffled, "monotonic"},
	} {
		subject := sampled(test.key, rows, test.first)
		subject.Now.Sharding = &catalog.Sharding{Key: keyspace.RangedKey("present")}
		expect(t, test.key, subject, test.want)
	}
}
