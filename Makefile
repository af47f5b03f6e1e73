PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
BOOTSTRAP := $(PYTHON) installers/deskgate_installers/bootstrap.py

.PHONY: run test test-peers soak bench package check-deb

# Options go in ARGS: make run ARGS="--expose ~/Projects"
run:
	@$(BOOTSTRAP) run
	@$(BIN)/deskgate $(ARGS)

# Three at a time, because most tests are waiting for a process or a desktop.
test:
	@$(BOOTSTRAP) test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 3 --dist loadfile $(ARGS)

# Against other people's servers, SDKs and a browser, installed into .venv on first use.
test-peers:
	@$(BOOTSTRAP) test-peers
	$(BIN)/pytest -m peers $(ARGS)

# The fault tests at full size. Each run picks and prints a seed; SEED=N repeats one.
soak:
	@$(BOOTSTRAP) test
	SOAK_FULL=1 SOAK_SEED=$(SEED) $(BIN)/pytest -s tests/soak tests/gate/test_life_cycle.py $(ARGS)

# Times every endpoint through every door, beside the peers. See docs/performance.md.
bench:
	@$(BOOTSTRAP) test-peers
	$(BIN)/python -m tests.benchmarks $(ARGS)

# This system's self-contained packages, into dist/. Needs micromamba; see docs/packages.md.
package:
	@$(BOOTSTRAP) package
	$(BIN)/python -m deskgate_packaging

# Installs the .deb in a bare Debian root and uses it there. Needs root and debootstrap.
check-deb:
	tests/packaging/check_deb.sh dist/deskgate_*.deb
