# MONGODB_VERSION (6.0, 7.0, 8.0, 8.3), TF_CLI (terraform, tofu) and TF_CLI_VERSION
# choose what runs. RUN picks tests or benchmarks by name.
RUN ?= .
DEV = .sandbox/dev

.PHONY: demo test sandbox install bench lint docs docs-check tools $(DEV)

demo sandbox install tools: $(DEV)
	@$(DEV) $@

test: tools
	go test ./... -run '$(RUN)' -count 1 -parallel 4 -timeout 30m

bench: tools
	go test ./internal/bench -run '^$$' -bench '$(RUN)' -benchtime 1x -timeout 90m

lint: $(DEV)
	$(DEV) exec golangci-lint run
	go vet ./...

docs: $(DEV)
	$(DEV) docs

docs-check: docs
	@git diff --exit-code -- docs && test -z "$$(git ls-files --others docs)" || { echo 'docs/ is out of date: run make docs'; exit 1; }

$(DEV):
	@go build -o $@ ./internal/dev
