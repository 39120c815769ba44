package catalog

// ReservedZonePrefix starts the zone labels that mark an unfinished swap of
// ranges. The mark is on the server so that it outlives a killed apply.
const ReservedZonePrefix = "mongoshard:"

// SwapMark is the label of a swap, which also says what follows it.
func (c CollectionState) SwapMark(thenResume bool) string {
	if thenResume {
		return ReservedZonePrefix + "swap-then-resume:" + c.Namespace.String()
	}
	return ReservedZonePrefix + "swap-stay-paused:" + c.Namespace.String()
}

// Marked reports whether a shard has the swap's label.
func (c CollectionState) Marked(thenResume bool) bool {
	return len(c.Topology.InZone(c.SwapMark(thenResume))) > 0
}

// Swapping reports whether a swap of zone ranges is unfinished.
func (c CollectionState) Swapping() bool { return c.Marked(true) || c.Marked(false) }

// Balancing is the collection's own setting, apart from a swap's pause.
func (c CollectionState) Balancing() bool {
	if c.Swapping() {
		return !c.Marked(false)
	}
	return c.Sharding == nil || !c.Sharding.Paused
}
