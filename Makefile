# `make help` lists the targets. docs/development.md says more.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
MODEL   ?=
# Only the command line sets these: some systems have a NAME or a TARGET in their environment.
NAME    :=
TARGET  :=
TRIAL   := Kills|Disk|Damaged|Broken|Vanishing
SEED    := 1
FUZZTIME := 30s

SETUP   := .cache/setup
MODULES := assets/node_modules/.package-lock.json
OIDC    := testdata/oidc/node_modules/.package-lock.json
NPM     := npm --prefix assets
# One package at a time, since a model server has one slot.
REAL    := go test -count=1 -p 1 -run '^TestReal' ./agent/...

# The trials mostly wait, so they run side by side on any number of cores.
TRIALS  := go test -count=1 -tags trials -parallel 8 -timeout 1h ./ui/trials

# Runs a command with a model: on the Ollama that OLLAMA names, with none for MODEL=none, or else on one set up here.
EVAL_NAME  := $(or $(MODEL),smollm2-1.7b)
EVAL_MODEL  = $(if $(OLLAMA)$(filter none,$(MODEL)), \
	env LOTSE_TEST_OLLAMA='$(OLLAMA)' LOTSE_TEST_MODEL='$(EVAL_NAME)' LOTSE_TEST_EMBEDDERS='$(EMBEDDER)', \
	$(SETUP) ollama $(1) --model '$(EVAL_NAME)' $(addprefix --embedder ,$(filter-out none,$(or $(EMBEDDER),multilingual-minilm))))
PART       := peer warm cold four
EVAL_PEER  := $(SETUP) chromium $(NPM) test -- --config eval/peer.config.ts

.DEFAULT_GOAL := build
.NOTPARALLEL:
.PHONY: build release bundle test-airgap demo assets screenshots format test check-format check-go check-web check-types check-bundle \
	check-imports test-go test-trials test-browser test-hosts test-model compat fuzz bench bench-trials bench-load bench-install bench-read bench-plans eval eval-peer eval-agent help $(SETUP)

build: ## Build ./lotse, static
	CGO_ENABLED=0 go build -ldflags '-s -w -X lotse/ui/cli.version=$(VERSION)' -o lotse .

release: $(SETUP) ## Binaries, packages, SBOMs and checksums, in dist/ [TARGETS=linux/amd64,…]
	$(SETUP) release --version '$(VERSION)' --targets '$(TARGETS)'

bundle: $(SETUP) ## For a machine with no network: OLLAMA=ARCHIVE MODEL=GGUF [EMBEDDING=GGUF NAME= TEMPLATE= TARGET=]
	@$(SETUP) bundle --version '$(VERSION)' --target '$(TARGET)' --ollama '$(OLLAMA)' --model '$(MODEL)' \
		--embedding '$(EMBEDDING)' --name '$(NAME)' --template '$(TEMPLATE)'

demo: build $(SETUP) ## Set up Ollama and a model, and run the demo [MODEL=NAME|none] [ARGS=flags]
	@exec $(SETUP) demo --model '$(MODEL)' ./lotse demo $(ARGS)

assets: $(MODULES) $(SETUP) ## Rebuild the committed browser bundles
	$(SETUP) node $(NPM) run build

format: $(MODULES) $(SETUP) ## Format all code
	go fmt ./...
	$(SETUP) node $(NPM) run format

screenshots: $(MODULES) $(SETUP) ## The manual's pictures, from the demo on a real model [MODEL=NAME|none]
	$(if $(filter none,$(MODEL)),,$(SETUP) ollama --model '$(or $(MODEL),smollm2-1.7b)') $(SETUP) chromium $(NPM) test -- --config screenshots

test: check-format check-imports check-go check-web check-types check-bundle test-go test-trials test-browser test-hosts test-model test-airgap ## Run every check and test
	@echo 'All checks and tests passed.'

check-format: ## gofmt
	@unformatted=$$(find . \( -name node_modules -o -name '.?*' \) -prune -o -name '*.go' -print0 | xargs -0 "$$(go env GOROOT)/bin/gofmt" -l) || exit; \
	if [ -n "$$unformatted" ]; then echo "Not formatted; run \`make format\`:"; echo "$$unformatted"; exit 1; fi

check-imports: ## The order of imports between folders
	go test -count=1 -run '^TestImport' .

check-go: $(SETUP) ## golangci-lint
	$(SETUP) lint run

check-web: $(MODULES) $(SETUP) ## Biome
	$(SETUP) node $(NPM) run lint

check-types: $(MODULES) $(SETUP) ## tsc
	$(SETUP) node $(NPM) run check

check-bundle: $(MODULES) $(SETUP) ## Whether the committed bundles match their source
	$(SETUP) node $(NPM) run stale

test-go: $(OIDC) $(SETUP) ## Go tests, with the race detector, OpenLDAP, nginx and an OIDC provider
	LOTSE_TEST_REQUIRE_SIGN_IN=1 $(SETUP) slapd $(SETUP) nginx $(SETUP) node go test -race -skip '^TestReal' ./...

test-trials: ## Kills, a full disk, damage, broken models and load, each in short; Linux only
	$(TRIALS)

test-browser: $(MODULES) $(OIDC) $(SETUP) ## Playwright, in Chromium
	$(SETUP) chromium $(NPM) test

test-hosts: $(MODULES) $(SETUP) ## Playwright, on real Gitea and Django; skipped without micromamba, mamba or conda
	$(SETUP) chromium $(NPM) test -- --config e2e/hosts

test-model: $(SETUP) ## The TestReal tests, on Ollama 0.24
	$(SETUP) ollama $(REAL)

test-airgap: $(SETUP) ## Install and use the binary with only loopback; skipped without root and namespaces
	$(SETUP) trial short

compat: $(SETUP) ## The TestReal tests, on Ollama 0.40
	$(SETUP) ollama --version 0.40.4 $(REAL)

bench: bench-install bench-read bench-trials bench-load fuzz ## All benchmarks
	go test -run '^$$' -bench . -benchmem -p 1 ./...

bench-install: $(SETUP) ## The deb with only loopback, and the bundle under a real systemd; needs root
	$(SETUP) trial airgap
	$(SETUP) trial systemd

bench-trials: ## 200 kills, full disks, damage and broken models [TRIAL=Kills SEED=1]
	$(TRIALS) -v -run '$(TRIAL)' -long -seed $(SEED)

bench-load: ## 5,000 idle panels and 200 turns at once
	$(TRIALS) -v -run Load -long

fuzz: $(MODULES) $(SETUP) ## Each fuzzer for a while [FUZZTIME=30s SEED=1]
	@grep -r --include='*_test.go' --exclude-dir=node_modules -o '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		echo "$$name"; go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x "$$(dirname "$$file")" || exit; \
	done
	FUZZTIME=$(FUZZTIME) FUZZSEED=$(SEED) $(SETUP) chromium $(NPM) test -- e2e/hints-fuzz.spec.ts

bench-read: $(MODULES) $(SETUP) ## The readers beside page-agent, and the script's size; needs micromamba
	$(SETUP) chromium $(NPM) test -- e2e/guest-size.spec.ts
	$(SETUP) chromium $(NPM) test -- --config bench

bench-plans: $(MODULES) $(SETUP) ## Curated plans on Gitea and Django's admin; needs micromamba [REPEAT=20]
	$(SETUP) chromium $(NPM) test -- --config e2e/run-hosts

eval: $(MODULES) $(SETUP) ## 93 tasks on a real model; needs micromamba [MODEL= EMBEDDER= OLLAMA=URL SET= ONLY= FRESH=1 REPLAY=1 OUT=]
	@$(EVAL_MODEL) $(SETUP) chromium $(NPM) test -- --config eval

# Ollama 0.24 caches one prompt, so the four users are measured on 0.40.
eval-peer: $(MODULES) $(SETUP) ## Ten of those tasks beside page-agent [PART='peer warm cold four' COLD=2, and eval's MODEL= OLLAMA= …]
	@$(if $(filter-out four,$(PART)),PART='$(filter-out four,$(PART))' $(EVAL_MODEL) $(EVAL_PEER))
	@$(if $(filter four,$(PART)),PART=four $(call EVAL_MODEL,--version 0.40.4) $(EVAL_PEER))

eval-agent: $(SETUP) ## Answers and the choice of plans and skills on a real model, with no browser [MODEL=NAME]
	$(SETUP) ollama --model '$(EVAL_NAME)' go test -count=1 -tags eval -timeout 2h -v ./agent/eval

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' Makefile

# Built rather than run with `go run`, which would not pass a signal on to it.
$(SETUP):
	@CGO_ENABLED=0 go build -o $@ ./installer/setup

$(MODULES): assets/package.json assets/package-lock.json | $(SETUP)
	$(SETUP) node $(NPM) ci --no-audit --no-fund

$(OIDC): testdata/oidc/package.json testdata/oidc/package-lock.json | $(SETUP)
	$(SETUP) node npm --prefix testdata/oidc ci --no-audit --no-fund
