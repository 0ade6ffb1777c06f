PYTHON ?= python3
PRESET ?= laptop
RUN ?= runs/demo
MINUTES ?= 5
SLOW ?= slow
# Many tests wait for a timeout or another process, so it takes three to fill two cores.
JOBS ?= 3

BIN := .venv/bin
CPP := $(shell find native tests examples benchmarks -name '*.[ch]pp')
SOURCE := $(shell find src actors learner evaluator web -name '*.py' -o -name '*.js' -o -name '*.html')
CORE := pyproject.toml constraints.txt CMakeLists.txt $(filter native/%,$(CPP))
# Most of the installed modules are never imported, and Python compiles the others unless told not to.
OPTIONS := --quiet --constraint constraints.txt $(if $(PYTHONDONTWRITEBYTECODE),--compile,--no-compile)
PIP := $(BIN)/python -m pip install $(OPTIONS)
UV := $(BIN)/uv pip install --python $(BIN)/python $(OPTIONS)
# A file's tests share fixtures, so they stay together. tests/conftest.py puts the files in order.
PYTEST := $(BIN)/pytest --numprocesses $(JOBS) --dist loadfile --no-loadscope-reorder
# pip leaves an editable package's bytecode to its first import, which may not write it.
COMPILE := $(BIN)/python -m compileall -q src actors learner evaluator

.PHONY: train test test-slow test-all lint format install core dependencies

# Trains a player. Run it again to train the same player further.
train: install
	@if [ -e "$(RUN)/run.json" ]; then set -- resume "$(RUN)"; \
	else set -- train "$(PRESET)" --run "$(RUN)"; fi; \
	exec $(BIN)/sparring "$$@" --minutes "$(MINUTES)"

test: .venv/tools install
	$(PYTEST)

test-slow: .venv/tools install
	$(PYTEST) -m "$(SLOW)"

test-all: .venv/tools install
	$(PYTEST) -m ""

lint: .venv/tools install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(CPP)
	$(BIN)/lint-imports --no-cache
	@$(BIN)/python .ci/kinds.py $(SOURCE)

format: .venv/tools install
	$(BIN)/ruff format
	$(BIN)/clang-format -i $(CPP)
	{ sed '/^## Keys/q' docs/config.md; echo; $(BIN)/python -m sparring.config.manual; } > .venv/config.md
	mv .venv/config.md docs/config.md

install: .venv/installed

.venv/installed: $(CORE) | $(BIN)/python
	@echo "Installing Sparring and its dependencies into .venv, which takes a few minutes"
	@$(MAKE) --no-print-directory --jobs 2 core dependencies
	@touch $@

.venv/tools: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Sparring with its test and lint tools into .venv"
	@$(MAKE) --no-print-directory --jobs 2 core dependencies EXTRAS="test lint"
	@touch $@ .venv/installed

# These two run side by side, so that the compiler does not wait for the downloads.
core:
	MAKEFLAGS= $(PIP) --no-deps --editable .
	@$(COMPILE)

# uv is several times faster than pip, but does not read pip's settings. So pip chooses which build
# of torch to take, and does the rest too where uv cannot reach PyPI.
dependencies:
	@$(BIN)/python deploy/requirements.py $(EXTRAS) > .venv/requirements.txt
	$(PIP) --no-deps torch uv
	$(UV) --requirement .venv/requirements.txt || $(PIP) --requirement .venv/requirements.txt

$(BIN)/python:
	@$(PYTHON) deploy/check_python.py || { echo "Try make PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }
