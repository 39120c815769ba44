// Command terraform-provider-mongoshard is a Terraform and OpenTofu provider for MongoDB sharding.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"runtime/debug"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/provider"
)

// version is set by the release build.
var version = "dev"

func main() {
	attach := flag.Bool("debug", false, "wait for a debugger, and print how to attach Terraform")
	flag.Parse()
	if err := lightenFramework(); err != nil {
		log.Fatal(err)
	}

	err := providerserver.Serve(context.Background(), provider.New(version), providerserver.ServeOpts{
		Address: "registry.terraform.io/mongoshard/mongoshard",
		Debug:   *attach,
	})
	if err != nil {
		log.Fatal(err)
	}
}

// lightenFramework cuts two costs that the framework has for each entry of a big map.
func lightenFramework() error {
	// It makes much short-lived garbage. The limit is soft: near it, collection speeds up again.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(100 << 20)
	// It writes trace lines even if Terraform is going to discard them.
	if os.Getenv("TF_LOG")+os.Getenv("TF_LOG_PROVIDER")+os.Getenv("TF_LOG_SDK") == "" {
		return os.Setenv("TF_LOG_SDK", "off")
	}
	return nil
}
