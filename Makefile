PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test benchmark pins

run: .venv/ready
	$(BIN)/harness run --models quick --tasks all

test: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/harness publish --check
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

benchmark: .venv/ready
	$(BIN)/python benchmarks/commands.py

# Rewrites constraints.txt from the environment, after an upgrade in it.
pins:
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
