package provider

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
)

// Serve answers Terraform until it hangs up. With attach, it waits for a debugger.
func Serve(newProvider func() provider.Provider, attach bool) error {
	if err := lightenFramework(); err != nil {
		return err
	}
	return providerserver.Serve(context.Background(), newProvider, providerserver.ServeOpts{
		Address: "registry.terraform.io/mongoshard/mongoshard",
		Debug:   attach,
	})
}

// lightenFramework cuts two costs that the framework has for each entry of a big map.
func lightenFramework() error {
	// It makes much short-lived garbage. The limit is soft: near it, collection speeds up again.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(100 << 20)
	}
	// It writes trace lines even if Terraform is going to discard them, and the search for
	// its logger takes longer for each value of a map. Only its own variable spares that search.
	asked := strings.ToLower(os.Getenv("TF_LOG") + os.Getenv("TF_LOG_PROVIDER") + os.Getenv("TF_LOG_SDK"))
	if slices.Contains([]string{"", "info", "warn", "error", "off"}, asked) && os.Getenv("TF_LOG_SDK_FRAMEWORK") == "" {
		return errors.Join(os.Setenv("TF_LOG_SDK", cmp.Or(asked, "off")), os.Setenv("TF_LOG_SDK_FRAMEWORK", cmp.Or(asked, "off")))
	}
	return nil
}
