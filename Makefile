# `make run` and `make test` install what they need on Debian or Ubuntu, given Rust and Node.js.

CARGO ?= cargo
CLIPPY ?= clippy-driver

# Built once here. Left to build.rs, each of cargo's modes would install and build its own copy.
export AUTODEV_UI_DIST := $(CURDIR)/ui/dist
UI := ui/dist/index.html
UI_SOURCES := $(shell find ui -mindepth 1 \( -name node_modules -o -name dist \) -prune -o -print)
INSTALLED := node_modules/.package-lock.json

PROFILE = dev
bench package test-install: PROFILE = dist
PROGRAMS = target/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))

# Clippy compiles our own crates, so that one build both lints and gives the tests.
CARGO_TEST = MAKEFLAGS= RUSTC_WORKSPACE_WRAPPER=$(CLIPPY) CLIPPY_ARGS=-Dwarnings \
	$(CARGO) test --locked --workspace --all-targets --features empty-window
# Most tests wait for a process now and then, so one more than the cores keeps those busy.
test-rust test-quick: export RUST_TEST_THREADS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)

.PHONY: help run dev test test-quick lint test-ui test-rust test-app test-builds test-java bench-proof generate icons screenshots \
	bench soak check-cross package test-install programs test-tools test-libraries test-programs test-clis

help:
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-13s %s\n", $$1, $$2 }' Makefile

ifneq ($(DISPLAY)$(WAYLAND_DISPLAY)$(filter Darwin,$(shell uname)),)
run: programs ## Build and open the app; with no display, run the demo in the terminal
	$(PROGRAMS)/autodev-desktop
else
run: $(UI)
	@scripts/system-packages cli
	$(CARGO) build --locked --profile $(PROFILE) --no-default-features
	$(PROGRAMS)/autodev demo
endif

dev: $(UI) ## Open the app on Vite's server, which reloads the page as you edit
	@scripts/system-packages app
	$(CARGO) build --no-default-features --features desktop
	cd ui; node_modules/.bin/vite & trap "kill $$!" EXIT; sleep 1; ../target/debug/autodev-desktop

# Downloads go beside the build, and the suites beside each other, since each waits much of its time.
test: ## Run every linter and test
	@scripts/system-packages compiler
	$(MAKE) -j2 test-libraries test-clis $(UI)
	$(MAKE) lint
	$(MAKE) -j2 --keep-going test-rust test-app test-ui

test-quick: test-programs test-ui ## The unit tests, and a few of the real program
	$(subst --all-targets,--lib,$(CARGO_TEST))
	$(subst --all-targets,--test it,$(CARGO_TEST)) -- imports:: release::surface gates::

lint: test-programs ## Clippy, rustfmt, Biome and tsc
	$(CARGO) fmt --all --check
	npm --prefix ui run lint
	npm --prefix ui run typecheck

check-cross: $(UI) ## Clippy, as for macOS and for Windows
	scripts/check-cross

test-ui: ui/$(INSTALLED) ## The web app's unit tests
	npm --prefix ui test

test-rust: test-programs test-clis ## The Rust tests
	$(CARGO_TEST) --no-fail-fast

test-app: test-programs test-clis ## The real app, over WebDriver
	npm --prefix tests/e2e test

test-builds: test-tools $(UI) ## Real build tools in the sandbox; downloads them from conda-forge
	CARGO=$(CARGO) scripts/test-builds

test-java: test-programs ## The proof on the real Maven and Gradle, from Debian's packages
	@scripts/system-packages java
	$(subst --all-targets,--test it,$(CARGO_TEST)) -- --ignored runners::java

bench-proof: test-tools programs ## Plant bugs in real releases, and see which lie on marked lines
	python3 benches/real_changes/run.py $(PROGRAMS)/autodev $(ONLY)

generate: test-tools $(UI) ## Write the generated files again
	AUTODEV_GENERATE=1 $(CARGO) test --workspace -- generated

icons: ## Render the bitmap icons from their SVG sources
	icons/render

screenshots: test-tools programs tests/e2e/$(INSTALLED) ## Picture every screen, in target/screenshots
	AUTODEV_PROGRAMS=$(PROGRAMS) node tests/e2e/screenshots.js

# A missed target fails it, but only after every figure is out.
bench: test-tools $(UI) benches/peer/$(INSTALLED) tests/e2e/$(INSTALLED) ## Measure the release build
	$(CARGO) build --locked --profile $(PROFILE) --features empty-window --example empty-window
	$(CARGO) bench --locked --profile $(PROFILE) --bench bench; met=$$?; \
	AUTODEV_PROGRAMS=$(PROGRAMS) node tests/e2e/bench.js && exit $$met

# The namespace lets it mount the small disks that it fills, without root.
soak: export FAULTS ?= 2000
soak: export SEED ?= 1
soak: test-tools $(UI) ## Strike nights and mornings with random faults; takes FAULTS=N and SEED=N
	$(CARGO) test --locked --workspace --test it --no-run
	unshare --map-root-user --mount $(CARGO) test --locked --workspace --test it -- --ignored --nocapture ::long

package: programs ## Build the .deb, in target/package
	packaging/build-deb $(PROGRAMS)

test-install: test-tools package tests/e2e/$(INSTALLED) ## Install in every way, and try each
	scripts/test-install $(PROFILE) deb git headless

programs: $(UI)
	@scripts/system-packages app
	$(CARGO) build --locked --profile $(PROFILE)

# The core and the command line need no system library, so they build while those are installed.
test-libraries:
	$(subst --all-targets,--lib,$(CARGO_TEST)) --no-run

test-programs: test-tools $(UI)
	$(CARGO_TEST) --no-run

test-clis: test-tools tests/agents/$(INSTALLED) tests/runners/$(INSTALLED) tests/e2e/$(INSTALLED)
	@scripts/forge-clis

test-tools:
	@scripts/system-packages test

$(UI): ui/$(INSTALLED) $(UI_SOURCES)
	npm --prefix ui run build

%/$(INSTALLED): %/package-lock.json
	npm --prefix $* ci --include=dev --no-audit --no-fund
	@touch $@
