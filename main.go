// Command terraform-provider-mongoshard is a Terraform and OpenTofu provider for MongoDB sharding.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/provider"
)

// version is set by the release build.
var version = "dev"

func main() {
	debug := flag.Bool("debug", false, "wait for a debugger, and print how to attach Terraform")
	flag.Parse()

	err := providerserver.Serve(context.Background(), provider.New(version), providerserver.ServeOpts{
		Address: "registry.terraform.io/mongoshard/mongoshard",
		Debug:   *debug,
	})
	if err != nil {
		log.Fatal(err)
	}
}
