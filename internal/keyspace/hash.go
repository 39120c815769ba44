package keyspace

import (
	"crypto/md5"
	"encoding/binary"
	"math"
	"strconv"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// canonicalTypes are the numbers under which the server hashes the types of a key.
var canonicalTypes = map[bson.Type]uint32{
	bson.TypeNull: 5, bson.TypeInt32: 10, bson.TypeInt64: 10, bson.TypeDouble: 10, bson.TypeDecimal128: 10,
	bson.TypeString: 15, bson.TypeSymbol: 15, bson.TypeEmbeddedDocument: 20, bson.TypeArray: 25, bson.TypeBinary: 30,
	bson.TypeObjectID: 35, bson.TypeBoolean: 40, bson.TypeDateTime: 45, bson.TypeTimestamp: 47,
}

// Hash is a value's place in a hashed index, as $toHashedIndexKey gives it.
func Hash(value bson.RawValue) int64 {
	const seed = 0
	digest := md5.Sum(appendHashed(binary.LittleEndian.AppendUint32(make([]byte, 0, 64), seed), "", value))
	return int64(binary.LittleEndian.Uint64(digest[:]))
}

func appendHashed(data []byte, name string, value bson.RawValue) []byte {
	data = append(binary.LittleEndian.AppendUint32(data, canonicalTypes[value.Type]), name...)
	switch {
	case value.IsNumber():
		return binary.LittleEndian.AppendUint64(data, uint64(truncated(value)))
	case value.Type == bson.TypeEmbeddedDocument || value.Type == bson.TypeArray:
		for _, element := range elementsOf(value.Value) {
			data = appendHashed(data, element.Key()+"\x00", element.Value())
		}
		const endOfDocument = 0
		return binary.LittleEndian.AppendUint32(data, endOfDocument)
	}
	return append(data, value.Value...)
}

// truncated drops a double's fraction, and rounds a decimal. A number that no long can hold is of no use in a hashed key.
func truncated(value bson.RawValue) int64 {
	if value.Type != bson.TypeDecimal128 {
		return value.AsInt64()
	}
	if n, whole := WholeNumber(value); whole {
		return n
	}
	f, _ := strconv.ParseFloat(value.Decimal128().String(), 64)
	return int64(math.RoundToEven(f))
}
