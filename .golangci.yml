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
        only-the-terraform-side-knows-terraform:
          files: ["**/internal/mongo/**", "**/internal/sample/**", "**/internal/service/**/*_observe*.go"]
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-framework
        only-mongo-knows-the-driver:
          files: ["!**/internal/mongo/**", "!**/internal/testing/**", "!$test"]
          deny:
            - pkg: go.mongodb.org/mongo-driver/v2/mongo
        pure-code-does-no-io:
          files:
            - "**/internal/catalog/**"
            - "**/internal/health/**"
            - "**/internal/keycheck/**"
            - "**/internal/keyspace/**"
            - "**/internal/plan/**"
            - "**/internal/report/**"
            - "!**/internal/report/*_test.go"
            - "**/internal/wording/**"
            - "**/internal/service/**/*_plan*.go"
          deny:
            - pkg: context
            - pkg: os
            - pkg: github.com/hashicorp
            - pkg: go.mongodb.org/mongo-driver/v2/mongo
            - pkg: github.com/mongoshard/terraform-provider-mongoshard/internal/lifecycle
            - pkg: github.com/mongoshard/terraform-provider-mongoshard/internal/mongo
            - pkg: github.com/mongoshard/terraform-provider-mongoshard/internal/sample
        judges-need-only-the-model:
          files: ["**/internal/catalog/**", "**/internal/health/**", "**/internal/keycheck/**"]
          deny:
            - pkg: github.com/mongoshard/terraform-provider-mongoshard/internal/plan
            - pkg: github.com/mongoshard/terraform-provider-mongoshard/internal/service
  exclusions:
    rules:
      # Acceptance tests read as configurations, so they take the fixture's names unqualified.
      - path: _acc_test\.go
        text: dot.imports
      # The framework's interfaces document these methods, and lifecycle.Model those of the models.
      - path: internal/(lifecycle|attrs)/
        text: exported method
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
