GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
MODULES := $(patsubst %/go.mod,%,$(wildcard ./go.mod examples/*/go.mod internal/*/go.mod))
# RACE=1 adds the race detector, which needs a C compiler. It is kept out of
# others' pixel loops, and from sleeping at each exit, to save time.
UNRACED := image/... compress/... golang.org/x/image/... github.com/disintegration/... regexp/...
WITH_RACE := -race $(foreach pattern,$(UNRACED),-gcflags=$(pattern)=-race=false)
export GORACE := atexit_sleep_ms=0
# Tests spend much of their time waiting for Chrome, and vetting is part of lint.
TESTFLAGS ?= -p 3 -parallel 3 -vet=off

.PHONY: demo test browser lint lint-go lint-js cross bench soak

demo: browser
	go run ./examples/demo

test:
	@sh .ci/need-browser --tests
	@for module in $(MODULES); do (cd $$module && go test $(if $(RACE),$(WITH_RACE)) $(TESTFLAGS) ./...) || exit 1; done

browser:
	@sh .ci/need-browser

lint: lint-go lint-js

lint-go:
	@for module in $(MODULES); do (cd $$module && $(GOLANGCI_LINT) run ./...) || exit 1; done

# Each jsconfig.json names a set of scripts that share one scope.
lint-js: .ci/node_modules
	.ci/node_modules/.bin/oxlint --deny-warnings --config .ci/oxlint.json .
	@for config in $$(find . -name jsconfig.json -not -path '*/node_modules/*'); do \
		echo tsc $$config; .ci/node_modules/.bin/tsc --project $$config || exit 1; done

.ci/node_modules: .ci/package-lock.json
	cd .ci && npm ci --no-audit --no-fund && touch node_modules

cross:
	@for os in linux darwin windows; do echo build $$os; CGO_ENABLED=0 GOOS=$$os go build ./... || exit 1; done

bench: browser
	cd internal/bench && go run . $(BENCHFLAGS)

soak: browser
	go test $(WITH_RACE) -timeout 120m -v ./internal/soak -long $(SOAKFLAGS)
