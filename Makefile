PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN := $(VENV)/bin
READY := $(VENV)/.installed

.DEFAULT_GOAL := help
.PHONY: help book test lab serve refresh lint clean pdf course test-site test-lab test-seeds test-latest bench lock

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-12s %s\n", $$1, $$2}' Makefile

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Fit and Check needs Python 3.11 or later, not %d.%d: try make PYTHON=python3.11" % sys.version_info[:2])'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@

book: $(READY) ## Build the site into _build/html; a warning is an error
	$(BIN)/jupyter-book build . --warningiserror --keep-going --quiet

test: $(READY) ## Run every chapter and check its claims (one: CHAPTER=10)
	$(BIN)/python -m pytest --quiet --nbval --nbval-current-env $(if $(CHAPTER),--chapter "$(CHAPTER)",-n 2 --dist loadfile)

lab: $(READY) ## Open the chapters in JupyterLab
	$(BIN)/python -m tools.lab

serve: book ## Serve the site to this machine only (PORT=8000)
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

refresh: $(READY) ## Run the chapters and store their outputs (one: CHAPTER=10)
	$(BIN)/python -m tools.refresh $(CHAPTER)

lint: $(READY) ## Run ruff on all code and mypy on the source
	$(BIN)/ruff check --quiet .
	$(BIN)/ruff format --quiet --check .
	$(BIN)/mypy

pdf: $(READY) ## Build a printable book with xelatex
	$(BIN)/python -m tools.pdf

course: book ## Build the slides and quizzes, and write the labs as assignments into course/
	$(BIN)/python -m fitbook assign course lab-1 lab-2 lab-3 lab-4 lab-5 lab-6
	@echo "Slides:      _build/html/slides/"
	@echo "Quizzes:     _build/html/files/*.gift"
	@echo "Assignments: course/release/ (to mark them, see docs/marking.md)"

test-site: book ## Drive the built site in Chromium
	$(BIN)/python -m pytest --quiet -n 2 tests/site/test_*.py

test-lab: $(READY) ## Drive JupyterLab in Chromium
	$(BIN)/python -m pytest --quiet -n 2 --dist loadfile tests/lab/test_*.py

test-seeds: $(READY) ## Check every claim under ten other seeds (fewer: CHAPTER=10 SEEDS="3 4")
	$(BIN)/python -m tools.seeds $(CHAPTER) $(if $(SEEDS),--seeds $(SEEDS))

test-latest: $(READY) ## Run every chapter on the newest scientific libraries
	$(BIN)/python -m tools.latest $(CHAPTER)

bench: $(READY) ## Measure the speed of the chapters, tests and site
	$(BIN)/python -m tools.bench

lock: $(READY) ## Rewrite requirements.txt from pyproject.toml
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--fork-strategy fewest --no-annotate --custom-compile-command "make lock" --output-file requirements.txt

clean: ## Remove the built book and the caches, but not .venv or course/
	rm -rf _build dist .hypothesis .mypy_cache .pytest_cache .ruff_cache
