package topology

import (
	"sync"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// memberClaims records which resource of a run has each host, so that no two undo each other.
type memberClaims struct{ byHost sync.Map }

// memberClaim is that of a mongoshard_replica_set or, with no Set, of a mongoshard_reporting_member.
type memberClaim struct {
	Set string
	// Removes means that the set does not list the host, and is about to remove it.
	Removes bool
}

func claimsOf(run *lifecycle.Run) *memberClaims {
	return lifecycle.Shared(run, "member claims", new(memberClaims))
}

// claim refuses whichever of two resources is planned second.
func (c *memberClaims) claim(host string, claim memberClaim) error {
	stored, _ := c.byHost.LoadOrStore(host, claim)
	set, other, attribute := claim, stored.(memberClaim), "members"
	if claim.Set == "" {
		set, other, attribute = other, claim, "host"
	}
	switch {
	case set.Set == other.Set:
		return nil
	case other.Set != "":
		return plan.Refuse(attribute, host+" is in two replica sets", "The resources for %s and %s both have it. Take it out of one, in an apply of its own.", other.Set, set.Set)
	case set.Removes:
		return plan.Refuse(attribute, host+" would be removed from "+set.Set,
			"A mongoshard_reporting_member has it, but mongoshard_replica_set takes it for an ordinary member that is no longer listed. "+
				"Apply its removal first, then the reporting member with add = true. If it was never listed, you can instead give it priority 0 and hide or tag it by hand.")
	}
	return plan.Refuse(attribute, "Two resources manage "+host, "It is in the members of %s and in a mongoshard_reporting_member, and each would undo the other. Keep one of the two.", set.Set)
}
