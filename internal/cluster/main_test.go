package cluster

import (
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/keyspace/keyspacetest"
)

func TestMain(m *testing.M) {
	keyspacetest.Seed()
	m.Run()
}
