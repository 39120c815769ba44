// Command terraform-provider-mongoshard is a Terraform and OpenTofu provider for MongoDB sharding.
package main

import (
	"flag"
	"log"

	"github.com/mongoshard/terraform-provider-mongoshard/internal/provider"
)

// version is set by the release build.
var version = "dev"

func main() {
	attach := flag.Bool("debug", false, "wait for a debugger, and print how to attach Terraform")
	flag.Parse()
	if err := provider.Serve(provider.New(version), *attach); err != nil {
		log.Fatal(err)
	}
}
