package keycheck

import (
	"slices"
	"strings"
)

type vocabulary []string

func (v vocabulary) has(word string) bool { return slices.Contains(v, word) }

func words(text string) vocabulary { return strings.Fields(text) }

// Words that shape a name.
var (
	units        = words("utc gmt local iso epoch unix ms millis micros ns nanos sec secs seconds str string")
	identifiers  = words("id no nr num number")
	gluedEndings = words("at on date time ts timestamp id no num number code type status")
	questions    = words("is has can should was")
)

// Words of time.
var (
	instants  = words("timestamp ts datetime epoch unixtime ctime mtime created updated modified inserted")
	timeWords = words("date time last")
	periods   = words("minute hour day week month quarter year ymd yyyymm yyyymmdd yyyymmddhh")
	events    = words(`create created creation insert inserted insertion update updated modify modified modification add added
		event log login order purchase transaction payment sale post publish ingest ingestion arrival record write
		sent seen signup registration upload capture sample measurement server start end`)
	// planned dates lie ahead of the write, or far behind it, by any distance.
	planned = words("due departure travel delivery release scheduled appointment checkin checkout hire effective expiry expiration anniversary")
	births  = words("birth born dob birthday birthdate")
)

// Words of identity.
var (
	counters = words("seq sequence seqno seqnum counter increment autoincrement autoinc ulid ksuid snowflake uuidv7")
	numbered = words("order invoice ticket transaction txn event message log row record receipt entry")
	owners   = words(`tenant customer client account user owner member org organization organisation company project workspace team
		merchant seller vendor store shop site app device sensor host vehicle patient player`)
)

// About how many values a choice has.
const (
	fewChoices  = 5
	someChoices = 50
	manyChoices = 250
)

// Words for one of a fixed set of values.
var (
	flags   = words("active inactive enabled disabled deleted archived verified visible hidden valid approved processed completed done paid")
	choices = func() map[string]int64 {
		sizes := make(map[string]int64)
		for size, names := range map[int64]string{
			fewChoices:  "status type kind category gender sex level severity priority tier role stage phase mode region continent env environment platform datacenter",
			someChoices: "state province",
			manyChoices: "country currency language lang locale nationality",
		} {
			for _, name := range words(names) {
				sizes[name] = size
			}
		}
		return sizes
	}()
	likelyChoices = words("zone timezone dc department channel source class grade plan color colour method os browser rating age genre")
)

// Words for other shapes of value.
var (
	fractions       = words("latitude longitude lat lng lon ratio probability")
	likelyFractions = words("price amount cost balance score rate weight temperature percent percentage")
	measures        = words("total subtotal sum count quantity qty size length duration value points views likes version name title description comment note text")
	lists           = words("tags labels categories roles keywords ids")
)
