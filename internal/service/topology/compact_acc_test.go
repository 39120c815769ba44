//go:build !unit

package topology_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func TestCompactUnderMajorityWrites(t *testing.T) {
	t.Parallel()
	c := acctest.Start(t, sandbox.Options{Shards: 2, ShardMembers: []int{3}})
	set := c.Set(c.Shards[0])
	onEach := func(command string, members ...*sandbox.Process) (replies []bson.Raw) {
		for _, member := range members {
			database, text, _ := strings.Cut(c.Expand(command), " ")
			reply, err := acctest.Connect(t, options.Client().ApplyURI(member.URI())).Database(database).RunCommand(t.Context(), c.Document(text)).Raw()
			acctest.Must(t, err)
			replies = append(replies, reply)
		}
		return replies
	}
	stat := func(name string, member *sandbox.Process) int64 {
		return onEach(`TESTDB {"collStats":"c"}`, member)[0].Lookup(name).AsInt64()
	}
	primary, secondaries := set.Roles()
	all := append(slices.Clone(secondaries), primary)
	// Deleted documents keep their space for as long as a snapshot could read them.
	onEach(`admin {"setParameter":1,"minSnapshotHistoryWindowInSeconds":0}`, all...)
	random := rand.NewChaCha8([32]byte{})
	c.Admin(`{"enableSharding":"TESTDB","primaryShard":"shard0"}`, `{"shardCollection":"TESTDB.c","key":{"a":1}}`)
	c.Insert(Coll, 40_000, func(i int) bson.D {
		noise := make([]byte, 1000)
		_, _ = random.Read(noise)
		return bson.D{{Key: "a", Value: i}, {Key: "noise", Value: noise}}
	})
	onEach(`admin {"fsync":1}`, all...)
	c.Run("TESTDB", `{"delete":"c","deletes":[{"q":{"a":{"$not":{"$mod":[10,0]}}},"limit":0}]}`)
	verify := c.KeepWriting(Coll, Customer)
	before := make(map[*sandbox.Process]int64)
	for _, member := range all {
		acctest.Eventually(t, "the deleted documents' space is free", func() bool {
			onEach(`admin {"fsync":1}`, member)
			return stat("freeStorageSize", member) > 30<<20
		})
		before[member] = stat("storageSize", member)
	}
	isHalved := func(member *sandbox.Process) bool { return stat("storageSize", member) <= before[member]/2 }

	config := func(lines ...string) string {
		return Block("compact", append(lines, `namespace = "TESTDB.c"`)...) + `output "result" { value = mongoshard_compact.it.result }`
	}
	w := c.Workspace().TapMembers()
	w.Write(config(`shards = ["shard9"]`)).Fail("apply", "-auto-approve").Has("No shard named shard9")
	killAfterAStep := func(config string) {
		_, killed := w.Write(config).Interrupt(syscall.SIGKILL, acctest.AfterWrites(1), "apply", "-auto-approve")
		acctest.Equal(t, killed, true)
	}
	w.Write(config()).Run("plan").Has("that is 2 members")
	killAfterAStep(config())
	w.Apply(config()).Has("MiB on", "The primary of shard0 was not compacted")
	acctest.Equal(t, []bool{isHalved(all[0]), isHalved(all[1]), isHalved(primary)}, []bool{true, true, false})
	acctest.Equal(t, set.State(primary.Host), "PRIMARY")

	killAfterAStep(config("step_down = true", "triggers = {}"))
	acctest.Equal(t, set.State(primary.Host), "SECONDARY")
	w.Apply(config("step_down = true", "triggers = {}")).Has("MiB on 1 member")
	acctest.Equal(t, isHalved(primary), true)
	verify()
}
