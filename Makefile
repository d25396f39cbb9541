PYTHON ?= python3
CORES ?= all
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint envs/pins.txt --editable

.PHONY: run test lint test-slurm test-install test-conda bench

run: $(VENV)/installed
	@$(BIN)/snakemake --cores $(CORES)

# The tests of a file share runs of the workflow, so they stay on one worker.
test: lint
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

test-slurm test-install test-conda: test-%: $(VENV)/installed-dev
	$(BIN)/pytest -m $* tests/workflow

bench: $(VENV)/installed-dev
	$(BIN)/python benchmarks/run.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml envs/pins.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

$(VENV)/installed-dev: pyproject.toml envs/pins.txt | $(BIN)/python
	$(INSTALL) '.[dev]'
	@touch $@ $(VENV)/installed
