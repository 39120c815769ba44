# MONGODB_VERSION (6.0, 7.0, 8.0, 8.3), TF_CLI (terraform, tofu) and TF_CLI_VERSION
# choose what runs. RUN picks tests or benchmarks by name.
RUN ?= .
# The seed of the property tests. 0 picks one at random.
export RAPID_SEED ?= 1
FUZZTIME ?= 30s
DEV = .sandbox/dev

.PHONY: demo sandbox install tools docs unit test test-matrix soak fuzz bench lint docs-check dist $(DEV)

demo sandbox install tools docs: $(DEV)
	@$(DEV) $@

unit:
	go test ./... -tags unit -race -run '$(RUN)'

test: tools
	go test ./... -vet off -run '$(RUN)' -count 1 -parallel 4 -timeout 30m

test-matrix:
	$(MAKE) test MONGODB_VERSION=6.0 TF_CLI=terraform TF_CLI_VERSION=1.5
	$(MAKE) test MONGODB_VERSION=7.0 TF_CLI=tofu TF_CLI_VERSION=1.9 MIXED_RELEASES=1
	$(MAKE) test MONGODB_VERSION=8.0 TF_CLI=tofu TF_CLI_VERSION=1.11 CONFIG_SHARD=1
	$(MAKE) test MONGODB_VERSION=8.3 TF_CLI=terraform TF_CLI_VERSION=1.15
	@# With this flag 8.3 stands in for 9.0, where a time series is one namespace.
	$(MAKE) test MONGODB_VERSION=8.3 MONGODB_PARAMETER=featureFlagCreateViewlessTimeseriesCollections=true RUN='TimeSeries|Differential|Expiry|Application'

soak: tools
	go test ./internal/provider -run TestRandomEdits -count 1 -timeout 90m -rounds 500
	go test ./internal/service/collection -run TestDifferential -count 1 -timeout 90m -rounds 1000

fuzz:
	go test ./internal/keyspace -run '^$$' -fuzztime $(FUZZTIME) -fuzz FuzzParseBound
	go test ./internal/keyspace -run '^$$' -fuzztime $(FUZZTIME) -fuzz FuzzParseNamespace
	go test ./internal/catalog -run '^$$' -fuzztime $(FUZZTIME) -fuzz FuzzWindow
	go test ./internal/provider -run '^$$' -fuzztime $(FUZZTIME) -fuzz FuzzImportID

bench: tools
	go test ./internal/testing/bench -run '^$$' -bench '$(RUN)' -benchtime 1x -timeout 90m

lint: $(DEV)
	$(DEV) exec golangci-lint run
	go vet ./...

docs-check: docs
	@git diff --exit-code -- docs && test -z "$$(git ls-files --others docs)" || { echo 'docs/ is out of date: run make docs'; exit 1; }

dist: $(DEV)
	$(DEV) exec goreleaser release --snapshot --clean --skip=sign

$(DEV):
	@go build -o $@ ./internal/dev
