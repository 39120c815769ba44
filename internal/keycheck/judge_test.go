package keycheck

import (
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace"
)

// subjectOf reads a key such as "region/string _id#", where # hashes a field and / declares its type.
func subjectOf(text string) Subject {
	subject := Subject{Declared: Declarations{Fields: map[string]Facts{}}}
	for part := range strings.FieldsSeq(text) {
		part, declared, _ := strings.Cut(part, "/")
		name, isHashed := strings.CutSuffix(part, "#")
		subject.Spec.Key = append(subject.Spec.Key, keyspace.Field{Name: name, Hashed: isHashed})
		subject.Declared.Fields[name] = Facts{Type: Type(declared)}
	}
	return subject
}

// summary lists the rules that a key fails, with ? after a warning.
func summary(findings []Finding) string {
	rules := make([]string, len(findings))
	for i, f := range findings {
		rules[i] = string(f.Rule) + map[Severity]string{Warning: "?"}[f.Severity]
	}
	return strings.Join(rules, " ")
}

func expect(t *testing.T, label string, subject Subject, want string) {
	t.Helper()
	if findings := Judge(subject).Findings; summary(findings) != want {
		t.Errorf("%s: got %q, want %q: %+v", label, summary(findings), want, findings)
	}
}

// keysByOutcome is model-labelled.
var keysByOutcome = map[string]string{
	"monotonic": `_id, _id/objectId, _id tenant, timestamp, ts, time, date, createdAt, created_at, CreatedAt, CREATED_AT, created-at, createdat,
		created, createdOn, created_on, dateCreated, date_added, creation_date/date, creationTime, createtime, updatedAt, lastModified, lastupdated,
		insertedAt, event_time, eventTimestamp, time_stamp, timeStamp, timestamp_ms, createdAtUTC, meta.createdAt, orderDate, invoice_date, receivedAt,
		logTime, datetime, dateTime, created_at/string, created_at/long, x/date, x/timestamp, created_at user_id, order_date/date customer_id,
		timestamp _id#, seq, seq_no, sequenceNumber, sequence, counter, auto_increment_id, ulid, snowflake_id, day, year month day, day created_at, day _id, day status`,
	"monotonic?": `order_id, orderId/int, invoice_no, id, stamp, stamp/string, _id/long, owner/objectId, project_id/objectId _id, day id, day/date device_id,
		hour _id#, year month user_id, time_bucket sensor, date/string user_id, day#, response_time, due_date, birth_date/date, model_year, dna_sequence,
		files_id/objectId n/int, status created_at, is_active _id, region _id, region# ts`,
	"low_cardinality": `status, status/string, state, country, countryCode, country_id, order_status, orderStatus, address.country, isActive, is_deleted, isactive,
		hasChildren, active, enabled, deleted_flag, x/bool, gender, type, event_type, category, region, continent, currency, language, priority, log_level,
		status#, country#, status type, country status, isActive region, day_of_week, weekday`,
	"low_cardinality?": `category_id, department, zone, email_verified, age`,
	"float":            `value#/double, price#/decimal, latitude#, region lng#`,
	"float?":           `price#, x/double`,
	"invalid":          `tags/array, a# b#, a a, $a, a..b, tenant items/array`,
	"invalid?":         `tags, member_ids`,
	"": `_id#, _id#/objectId, _id/uuid, _id/string, timestamp#, created_at#, order_id#, order_id/uuid, order_id/string, email, user, aid, user_id, userid/int,
		username, customerId, uuid, sku, isbn, issuer, island, hash, hashtag, candidate, candidate_id, update_token, validated_by, created_by, mandate, format,
		seat, chat, location, estate, statement_id, real_estate, prototype, lifetime, runtime_id, timeline_id, account, county_parcel, consequence, birthday,
		date_of_birth, birth_place, status_token, country_user_key, can_id, city, zip_code, phone_number, session_id, customer._id, price#/int, tags/string,
		status/uuid, country userid/int, country _id, projectId _id, tenant_id created_at, device_id timestamp, facility _id#, region customer_id#, status user_id,
		path ssk, metadata.site metadata.page metadata.date/date, user_id day, tenant is_active, région, _`,
}

func TestKeysWithoutData(t *testing.T) {
	for want, keys := range keysByOutcome {
		for key := range strings.SplitSeq(keys, ",") {
			expect(t, strings.TrimSpace(key), subjectOf(key), want)
		}
	}
}

func TestDeclaredFacts(t *testing.T) {
	for _, test := range []struct {
		key          string
		first        Facts
		want, proven string
	}{
		{"a", Facts{Monotonic: new(true)}, "monotonic", "monotonic"},
		{"a#", Facts{Monotonic: new(true)}, "", ""},
		{"created_at", Facts{Type: typeDate, Monotonic: new(false)}, "", ""},
		{"created_at", Facts{Type: typeString}, "monotonic", ""},
		{"a", Facts{DistinctValues: 99}, "low_cardinality", "low_cardinality"},
		{"a", Facts{DistinctValues: 100}, "low_cardinality?", ""},
		{"a", Facts{DistinctValues: 300}, "", ""},
		{"country", Facts{DistinctValues: 195}, "low_cardinality", ""},
		{"status", Facts{DistinctValues: 1e6}, "", ""},
		{"a b/bool", Facts{DistinctValues: 4}, "low_cardinality", "low_cardinality"},
		{"a b", Facts{DistinctValues: 4, TopValueShare: 0.9}, "", ""},
		{"a _id", Facts{DistinctValues: 5}, "monotonic?", ""},
		{"a _id", Facts{DistinctValues: 6}, "", ""},
		{"a", Facts{TopValueShare: 0.2}, "hot_value", "hot_value"},
		{"a", Facts{TopValueShare: 0.19}, "", ""},
		{"a", Facts{Mutable: true}, "mutable?", ""},
	} {
		subject := subjectOf(test.key)
		subject.Declared.Fields[subject.Spec.Key[0].Name] = test.first
		expect(t, test.key, subject, test.want)
		if got := summary(Judge(subject).Proven()); got != test.proven {
			t.Errorf("%s %+v: proven %q, want %q", test.key, test.first, got, test.proven)
		}
	}
}

func TestQueries(t *testing.T) {
	for want, queries := range map[string][][]string{
		"":                {{"b", "a.x"}, {"a"}},
		"scatter_gather?": {{"a.x"}, {"b"}},
		"scatter_gather":  {{"b"}, {"a.xy"}},
	} {
		subject := subjectOf("a.x b")
		subject.Declared.Queries = queries
		expect(t, want, subject, want)
	}
}

func TestACollationKeepsTextFromRouting(t *testing.T) {
	for key, want := range map[string]string{"a/string": "scatter_gather", "a#/string": "scatter_gather", "a": "scatter_gather?", "a/long": ""} {
		subject := subjectOf(key)
		subject.Now.Contents.Collation.Locale, subject.Declared.Queries = "en", [][]string{{"a"}}
		expect(t, key, subject, want)
	}
}

func TestNoEvidenceIsNoPraise(t *testing.T) {
	for key, want := range map[string]Grade{"a": Unknown, "a/string": Unknown, "a/long b": Unknown, "a/uuid": Good, "a#": Good, "tenant_id": Good} {
		if got := Judge(subjectOf(key)).Verdict; got != want {
			t.Errorf("%s: got %s, want %s", key, got, want)
		}
	}
}

func TestGridFS(t *testing.T) {
	for _, test := range [][3]string{{"fs.files", "_id", "monotonic?"}, {"files", "_id", "monotonic"}, {"fs.chunks", "_id", "monotonic"}, {"fs.chunks", "files_id/objectId n", "monotonic?"}} {
		subject := subjectOf(test[1])
		subject.Spec.Namespace.Collection = test[0]
		expect(t, test[0], subject, test[2])
	}
}

func TestSchema(t *testing.T) {
	const options = `{"validator":{"$and":[{"$jsonSchema":{"properties":{
		"_id":{"bsonType":"string"}, "when":{"bsonType":["date","null"]}, "either":{"bsonType":["date","string"]}, "yes":{"type":"boolean"},
		"stars":{"bsonType":"int","minimum":1,"maximum":5}, "items":{"bsonType":"array"}, "o":{"allOf":[{"properties":{"e":{"enum":[1,2]}}}]}}}}]}}`
	for key, want := range map[string]string{
		"_id": "", "when/string": "monotonic", "either": "", "yes": "low_cardinality", "stars": "low_cardinality", "items.sku": "invalid", "o.e": "low_cardinality",
	} {
		subject := subjectOf(key)
		if err := bson.UnmarshalExtJSON([]byte(options), false, &subject.Now.Contents.Options); err != nil {
			t.Fatal(err)
		}
		expect(t, key, subject, want)
	}
}

func TestSuggestions(t *testing.T) {
	for key, want := range map[string]string{
		"created_at": "created_at#", "status": "status _id#", "day": "_id#", "a# b#": "a# b", "tenant tags/array": "tenant", "status created_at": "status created_at#",
	} {
		if got := Judge(subjectOf(key)).SuggestedKeys(); len(got) != 1 || !got[0].Equal(subjectOf(want).Spec.Key) {
			t.Errorf("%s: got %v, want %s", key, got, want)
		}
	}
	unique := subjectOf("created_at")
	unique.Spec.Unique = true
	if better := Judge(unique).Findings[0].Better.Key; better.IsHashed() {
		t.Errorf("a unique key cannot be hashed, but got %s", better)
	}
}
