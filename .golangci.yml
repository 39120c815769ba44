version: "2"
linters:
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - nilerr
    - noctx
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    thelper:
      tb:
        name: false
    depguard:
      rules:
        only-provider-knows-terraform:
          files: ["!**/internal/provider/**"]
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-framework
        pure-packages-do-no-io:
          files: ["**/internal/keyspace/**", "**/internal/keycheck/**", "**/internal/change/**"]
          deny:
            - pkg: go.mongodb.org/mongo-driver/v2/mongo
            - pkg: github.com/mongoshard/terraform-provider-mongoshard/internal/cluster
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/mongoshard]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
