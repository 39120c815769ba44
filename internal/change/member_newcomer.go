package change

// Newcomer is how a host that is not a member answers hello.
type Newcomer struct {
	// Err is why it did not answer.
	Err error `bson:"-"`
	// AwaitsSet means a mongod that runs with --replSet and is in no set.
	AwaitsSet bool `bson:"isreplicaset"`
	// SetName and Me are the set that it is in, and its name there.
	SetName string `bson:"setName"`
	Me      string `bson:"me"`
}

func checkNewcomer(wanted MemberSpec, now MemberState) *Refusal {
	set, host, newcomer := now.Set, wanted.Host, now.Newcomer
	switch {
	case !wanted.Add:
		return Refuse("host", host+" is not a member of "+set.Name,
			"The members are: %s. Write the host as the set has it or, to join a new one, set add = true.", list(set.hosts()))
	case newcomer.Err != nil:
		return Refuse("host", host+" is unreachable", "Correct the host, or start mongod there with --replSet %s before it is added: %s.", set.Name, newcomer.Err)
	case newcomer.SetName != "" && (newcomer.SetName != set.Name || !SameHost(newcomer.Me, host)):
		return Refuse("host", host+" is already in a replica set", "It is the member %s of %s. Use that name and set, or choose another host.", newcomer.Me, newcomer.SetName)
	case newcomer.SetName == "" && !newcomer.AwaitsSet:
		return Refuse("host", host+" cannot join a replica set", "It is a mongos or a standalone server. Start a mongod there with --replSet %s.", set.Name)
	case len(set.Members[0].Horizons) > 0:
		return Refuse("add", set.Name+" uses split horizons", "Every member then needs horizons of its own. Add %s by hand, and manage it without add.", host)
	}
	return nil
}
