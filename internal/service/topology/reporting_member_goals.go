package topology

import (
	"maps"
	"slices"
	"sync"
)

// memberGoals lets the resources of one run see each other's plans, since
// changes that are each safe can together cost a set its majority.
type memberGoals struct {
	mutex sync.Mutex
	byID  map[string]memberGoal
}

func (g *memberGoals) announce(goal memberGoal) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.byID == nil {
		g.byID = make(map[string]memberGoal)
	}
	g.byID[goal.ImportID()] = goal
}

func (g *memberGoals) besides(goal memberGoal) (others []memberGoal) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for _, id := range slices.Sorted(maps.Keys(g.byID)) {
		if id != goal.ImportID() {
			others = append(others, g.byID[id])
		}
	}
	return others
}
