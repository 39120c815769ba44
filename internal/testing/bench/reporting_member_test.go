package bench

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
)

func BenchmarkReportingMember(b *testing.B) {
	s := acctest.StartSet(b, 3)
	_, others := s.Roles()
	host, w, changes := others[0].Host, s.Workspace(), 0
	nextTag := func() string {
		changes++
		return strconv.Itoa(changes)
	}
	applyTag := func() {
		w.Write(fmt.Sprintf("resource \"mongoshard_reporting_member\" \"it\" {\nhost = %q\ntags = { use = %q }\n}", host, nextTag())).Run("apply", "-auto-approve")
	}
	applyTag()

	applied := median(applyTag)
	acctest.Equal(b, s.Member(host), "priority:0.0 votes:1 hidden:false secondaryDelaySecs:0 tags:{use:4}")
	bare := median(func() { s.Reconfigure(host, fmt.Sprintf(`{"tags":{"use":%q}}`, nextTag())) })
	figure("a member's tag: apply less a bare replSetReconfig",
		fmt.Sprintf("%.2f s (%.2f s - %.2f s)", (applied-bare).Seconds(), applied.Seconds(), bare.Seconds()), "at most 1 s")
}
