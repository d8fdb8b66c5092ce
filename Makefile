PYTHON ?= python3
export PYTHON
# pip compiles nothing here. Without kept bytecode each of a run's processes would start 2 s later.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
# A new enough Node and npm, whatever the system has.
WITH_NODE = PATH="$$($(BIN)/python -m compatctl.builders.node):$(CURDIR)/$(BIN):$$PATH"

.PHONY: demo test test-all test-quick results tests-without-browser tests-of-each-real-app tests-of-each-harm \
  lint lint-harness lint-apps setup setup-tests system-tools

demo: setup
	@$(BIN)/compatctl run --preset smoke
	@echo
	@echo "Next, see a fault caught (this subject sends every write twice):"
	@echo "  $(BIN)/compatctl check localhost:8123 --start 'python3 examples/notes/server.py' --subject examples/double-send"
	@echo "Test a real library:"
	@echo "  $(BIN)/compatctl run --subject sentry --preset smoke"
	@echo "See all that there is:"
	@echo "  $(BIN)/compatctl list"

# Three processes, since many tests wait on the real clock. xdist's own order would leave the slowest files for last.
PYTEST = $(WITH_NODE) $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

test: lint
	$(PYTEST) -m "not slow"

# In one process each of these would take over an hour. The harms mostly wait on the real clock, so they run beside the apps.
EACH_REAL_APP = tests/real_apps/test_real_apps.py::test_an_app_passes_with_a_subject_that_wraps_much_and_fails_with_each_harm
EACH_HARM = tests/verdicts/test_harms_under_check.py

test-all: lint
	@$(MAKE) --no-print-directory --jobs 2 tests-of-each-real-app tests-of-each-harm
	$(PYTEST) --deselect $(EACH_REAL_APP) --ignore $(EACH_HARM)

tests-of-each-real-app:
	$(PYTEST) --numprocesses 2 --dist load --maxschedchunk 1 $(EACH_REAL_APP)

tests-of-each-harm:
	$(PYTEST) --dist load --maxschedchunk 1 $(EACH_HARM)

test-quick: .venv/.installed-dev node_modules/.package-lock.json
	@$(MAKE) --no-print-directory --jobs 2 lint-harness tests-without-browser

tests-without-browser:
	$(BIN)/pytest --quiet $(addprefix tests/,definitions judge plan programs masking/test_masks.py masking/test_places.py) \
	  $(addprefix tests/check/test_,crawl_rules.py guard.py har.py injecting.py noise.py real_servers.py replay.py) \
	  $(addprefix tests/report/test_,comparison.py escaping.py files.py flow_tests.py real_apps.py release_check.py strips.py terminal.py upper_bound.py)

results: setup
	tools/make-results

lint: setup-tests
	@$(MAKE) --no-print-directory --jobs 2 lint-harness lint-apps

lint-harness:
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(WITH_NODE) node_modules/.bin/oxlint --deny-warnings
	$(WITH_NODE) node_modules/.bin/tsc

lint-apps:
	$(BIN)/python -m tools.typecheck_apps

setup: .venv/.installed
	@tools/install-system browser

setup-tests: | $(BIN)/pip
	@$(MAKE) --no-print-directory --silent --jobs 2 .venv/.installed-dev system-tools
	@tools/install-system test
	@$(MAKE) --no-print-directory node_modules/.package-lock.json

system-tools:
	@tools/install-system tools

$(BIN)/pip:
	@tools/install-system base
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	@touch $@ .venv/.installed

node_modules/.package-lock.json: package-lock.json | .venv/.installed-dev
	$(WITH_NODE) npm ci
