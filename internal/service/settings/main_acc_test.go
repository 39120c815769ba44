//go:build !unit

package settings_test

import (
	"testing"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/testing/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }
