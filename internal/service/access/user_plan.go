package access

import (
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/catalog"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
)

// user is an entry of usersInfo.
type user struct {
	Name     string `bson:"user"`
	Database string `bson:"db"`
	Roles    []name `bson:"roles"`
	// Credentials has one for each SCRAM mechanism, and other things for a user of $external.
	Credentials map[string]bson.RawValue `bson:"credentials"`
}

func (u user) name() name { return name{Database: u.Database, Name: u.Name} }

// userSpec is a user as the configuration has it. Password is empty to leave it alone.
type userSpec struct {
	address
	Roles    []name
	Password string
}

type userState struct {
	realm
	// User is nil if there is none.
	User *user
}

// planUser sends only what differs, so that custom data and restrictions stay as they are.
func planUser(wanted userSpec, now userState) (p plan.Plan, err error) {
	if p.Needs(now.Missing...); now.Missing != nil {
		return p, nil
	}
	p.Needs(now.missingRoles(wanted.Shard, wanted.Roles)...)
	roles, password := plan.Field("roles", wanted.Roles), plan.Field("pwd", wanted.Password)
	if now.User == nil {
		switch {
		case wanted.Database == catalog.ExternalDatabase:
			p.Then(now.step("create the user", wanted.name, "createUser", roles))
		case wanted.Password == "":
			return p, plan.Refuse("name", "No password for "+wanted.String(), "The user does not exist yet. Give password_wo or password_env.")
		default:
			p.Then(now.step("create the user", wanted.name, "createUser", password, roles))
		}
		return p, nil
	}
	var changes []bson.E
	if !slices.Equal(distinct(now.User.Roles), wanted.Roles) {
		// A role that is yet to come may make up for a lost one, so apply judges that.
		if wanted.name == now.Self && p.Missing == nil {
			err = now.checkSelf("roles", wanted.Roles, now.Roles)
		}
		changes = append(changes, roles)
	}
	if wanted.Password != "" && !now.User.hasPassword(wanted.Password) {
		if wanted.name == now.Self {
			return p, plan.Refuse("name", "The provider would shut itself out",
				"It logs in as %s, and the password here is another. Change that one with another login, or remove it from this resource.", now.Self)
		}
		// Left to itself, the server would switch on every mechanism.
		changes = append(changes, password, plan.Field("mechanisms", slices.Sorted(maps.Keys(now.User.verifiers()))))
		p.Warn("The password of "+wanted.String()+" will change", "The server has another than the configuration. Clients that use it stay connected, and cannot log in again.")
	}
	if len(changes) > 0 {
		p.Then(now.step("update the user", wanted.name, "updateUser", changes...))
	}
	return p, err
}

func planDropUser(seen address, now userState) (p plan.Plan, _ error) {
	switch {
	case now.User == nil:
	case seen.name == now.Self:
		return p, plan.Refuse("name", "The provider would shut itself out",
			"It logs in as %s. Drop that user with another login, or stop managing it with a removed block or terraform state rm.", now.Self)
	default:
		p.Then(now.step("drop the user", seen.name, "dropUser"))
	}
	return p, nil
}
