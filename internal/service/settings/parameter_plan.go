package settings

import (
	"regexp"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/plan"
	"github.com/mongoshard/terraform-provider-mongoshard/internal/wording"
)

// Where a parameter is set.
const (
	onShards  = "shards"
	onConfig  = "config"
	onRouters = "routers"
	onCluster = "cluster"
)

var places = []string{onShards, onConfig, onRouters, onCluster}

type parameter struct{ On, Name string }

func (p parameter) String() string { return p.On + "/" + p.Name }

// holder is a server or, for a cluster parameter, the cluster.
type holder struct {
	Name   string
	Target *plan.Target
	// Value is zero if it has no such parameter.
	Value    bson.RawValue
	Settable bool
}

type parameterState struct {
	Holders []holder
	// Down are the servers that cannot be asked.
	Down []string
	// Names are those that a holder knows, if it lacks this parameter.
	Names []string
}

var unmanageable = []struct {
	names  *regexp.Regexp
	reason string
}{
	{regexp.MustCompile(`(?i)password|passphrase|secret|credential|privateKey`), "It holds a secret, which would be kept in state and shown in plans. Set it in the server's configuration file."},
	{
		regexp.MustCompile(`(?i)^(tls|ssl|ldap|oidc|sasl|ingress|preAuth|maxIncomingConnections|authenticationMechanisms$|clusterAuthMode$|requireApiVersion$|notablescan$|defaultMaxTimeMS$)`),
		"It decides who can connect or what the server answers, so the provider could shut itself out and be unable to undo it. Set it by hand, or in the server's configuration file.",
	},
	{regexp.MustCompile(`(?i)^featureCompatibilityVersion$`), "Use mongoshard_feature_compatibility."},
	{regexp.MustCompile(`^(shardedClusterCardinalityForDirectConns|addOrRemoveShardInProgress|pauseMigrationsDuringMultiUpdates|querySettings)$`), "The server sets it itself, or has commands of its own for it."},
}

func checkManageable(name string) error {
	for _, rule := range unmanageable {
		if rule.names.MatchString(name) {
			return plan.Refuse("name", "The parameter "+name+" cannot be managed", "%s", rule.reason)
		}
	}
	return nil
}

// planParameter tries one server first, so that a value which is out of range stops there.
func planParameter(param parameter, wanted bson.RawValue, now parameterState) (p plan.Plan, _ error) {
	var steps []plan.Step
	for _, holder := range now.Holders {
		switch {
		case holder.Value.IsZero():
			return p, plan.Refuse("name", "No parameter named "+param.Name+" on "+holder.Name,
				"Did you mean %q? Routers, members and the cluster each have parameters of their own, so check on too.", wording.Nearest(param.Name, append(now.Names, "")))
		case matches(wanted, holder.Value):
			continue
		case !holder.Settable:
			return p, plan.Refuse("name", param.Name+" cannot be changed on a running server", "Set it in the configuration file of %s, and restart it.", holder.Name)
		case !fits(wanted, holder.Value):
			return p, plan.Refuse("value", "Wrong kind of value for "+param.Name, "%s has %s. Give a value of the same kind, with jsonencode.", holder.Name, valueText(holder.Value))
		}
		steps = append(steps, param.set(holder, wanted))
	}
	if len(steps) > 0 {
		p.Then(steps[0])
		p.AfterReadBack(steps[1:]...)
	}
	if len(now.Down) > 0 {
		p.Warn(param.String()+" is not set on every server", "These are down or still syncing: %s. Once they are back, a plan shows what they have.", wording.List(now.Down))
	}
	return p, nil
}

func planParameterDestroy(param parameter, originals map[string]string, now parameterState) (p plan.Plan) {
	var steps []plan.Step
	var unknown []string
	for _, holder := range now.Holders {
		switch original, err := parseValue(originals[holder.Name]); {
		case holder.Value.IsZero():
		case err != nil:
			unknown = append(unknown, holder.Name)
		case !matches(original, holder.Value):
			steps = append(steps, param.set(holder, original))
		}
	}
	p.Then(steps...)
	if len(unknown) > 0 {
		p.Warn(param.String()+" keeps its value", "The resource was imported, or never changed it there, so no earlier one is known for: %s.", wording.List(unknown))
	}
	return p
}

func (p parameter) set(on holder, value bson.RawValue) plan.Step {
	step := plan.Admin("set "+p.Name+" on "+on.Name, plan.Field("setParameter", 1), plan.Field(p.Name, value))
	if step.Target = on.Target; p.On == onCluster {
		step.Command = bson.D{plan.Field("setClusterParameter", bson.D{plan.Field(p.Name, value)})}
	}
	return step
}
