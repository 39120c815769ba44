//go:build !unit

package topology_test

import (
	"strings"
	"syscall"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
	. "github.com/mongoshard/terraform-provider-mongoshard/internal/testing/fixture"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/sandbox"
)

func TestReportingMemberInterruptedDuringInitialSync(t *testing.T) {
	t.Parallel()
	s := acctest.StartSet(t, 1)
	before := s.Config()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		spare := s.Spare()
		direct := acctest.Connect(t, options.Client().ApplyURI(spare.URI())).Database("admin")
		holdSync := func(mode string) {
			acctest.Must(t, direct.RunCommand(t.Context(), bson.D{{Key: "configureFailPoint", Value: "initialSyncHangBeforeCopyingDatabases"}, {Key: "mode", Value: mode}}).Err())
		}
		holdSync("alwaysOn")
		w := s.Workspace().TapMembers().Write(Member("it", spare.Host, HiddenMember, "add = true"))
		looks := 0
		_, interrupted := w.Interrupt(signal, func(r sandbox.Request) bool {
			if r.Name == "replSetGetConfig" && s.Member(spare.Host) != "" {
				looks++
			}
			return looks > 1
		}, "apply", "-auto-approve")
		acctest.Equal(t, interrupted && strings.Contains(s.Member(spare.Host), "mongoshard:origin"), true)

		if signal == syscall.SIGKILL {
			// No state was saved, so only the next apply can pick the origin up.
			holdSync("off")
			w.Run("apply", "-auto-approve")
			w.Settled()
			acctest.Equal(t, s.Member(spare.Host), HiddenNonVoter)
		}
		w.Destroy().Has("will leave rs")
		acctest.Equal(t, s.Config(), before)
	}
}

func TestReportingMemberReplacedBeforeItIsDestroyed(t *testing.T) {
	t.Parallel()
	s := acctest.StartSet(t, 2)
	_, others := s.Roles()
	host, w := others[0].Host, s.Workspace()
	s.Reconfigure(host, `{"priority":0.5,"tags":{"dc":"east"}}`)
	before := s.Config()
	config := func(tags string) string {
		return Member("it", host, HiddenMember, `tags = { dc = "east"`+tags+` }`, "lifecycle { create_before_destroy = true }")
	}
	replace := func() {
		w.Run("apply", "-auto-approve", "-replace=mongoshard_reporting_member.it").Has("1 added, 0 changed, 1 destroyed")
		w.Settled()
	}

	w.Apply(config(""))
	replace()
	replace()
	w.Apply(config(`, use = "reports"`))
	acctest.Equal(t, s.Member(host), "priority:0.0 votes:1 hidden:true secondaryDelaySecs:0 tags:{dc:east,use:reports}")
	replace()
	w.Destroy().Has("gets its earlier settings back")
	acctest.Equal(t, s.Config(), before)

	// Generated configuration for a delayed voter is valid, and adopting it changes nothing.
	s.Reconfigure(host, `{"priority":0,"hidden":true,"secondaryDelaySecs":1}`)
	version, imported := s.Version(), s.Workspace()
	Imports(imported, "reporting_member", host).Has("delay_seconds = 1")
	acctest.Equal(t, s.Version(), version)
}
