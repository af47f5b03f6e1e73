PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
BOOTSTRAP := $(PYTHON) installers/deskgate_installers/bootstrap.py

.PHONY: run test

# Options go in ARGS: make run ARGS="--expose ~/Projects"
run:
	@$(BOOTSTRAP) run
	@$(BIN)/deskgate $(ARGS)

test:
	@$(BOOTSTRAP) test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest $(ARGS)
