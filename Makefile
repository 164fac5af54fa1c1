PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN := $(VENV)/bin
# A target installs only what it needs. READY is everything.
FOR_BOOK := $(VENV)/.for-book
FOR_LAB := $(VENV)/.for-lab
READY := $(VENV)/.installed

.DEFAULT_GOAL := help
.PHONY: help book test lab serve refresh lint clean pdf course test-site test-lab test-seeds test-latest bench lock

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-12s %s\n", $$1, $$2}' Makefile

# Pip would compile on one core, and the libraries' own tests too.
define install
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Fit and Check needs Python 3.11 or later, not %d.%d: try make PYTHON=python3.11" % sys.version_info[:2])'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-deps --no-compile --requirement $<
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	@$(BIN)/python -W ignore -m compileall -qq -j 0 -x '/site-packages/.*/(tests?|third_party)/' $(VENV)/lib
endef

$(FOR_BOOK) $(FOR_LAB): $(VENV)/.for-%: requirements/%.txt pyproject.toml
	$(install)
	@touch $@

$(READY): requirements.txt pyproject.toml
	$(install)
	@touch $@ $(FOR_BOOK) $(FOR_LAB)

book: $(FOR_BOOK) ## Build the site into _build/html; a warning is an error
	$(BIN)/jupyter-book build . --warningiserror --keep-going --quiet

test: $(READY) ## Run every chapter and check its claims (one: CHAPTER=10)
	$(BIN)/python -m pytest --quiet --nbval --nbval-current-env $(if $(CHAPTER),--chapter "$(CHAPTER)",-n 2 --dist loadfile)

lab: $(FOR_LAB) ## Open the chapters in JupyterLab
	$(BIN)/python -m tools.lab

serve: book ## Serve the site to this machine only (PORT=8000)
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

refresh: $(READY) ## Run the chapters and store their outputs (one: CHAPTER=10)
	$(BIN)/python -m tools.refresh $(CHAPTER)

lint: $(READY) ## Run ruff on all code and mypy on the source
	$(BIN)/ruff check --quiet .
	$(BIN)/ruff format --quiet --check .
	$(BIN)/mypy

pdf: $(FOR_BOOK) ## Build a printable book with xelatex
	$(BIN)/python -m tools.site.pdf

course: $(READY) book ## Build the slides and quizzes, and write the labs as assignments into course/
	$(BIN)/python -m fitbook assign course lab-1 lab-2 lab-3 lab-4 lab-5 lab-6
	@echo "Slides:      _build/html/slides/"
	@echo "Quizzes:     _build/html/files/*.gift"
	@echo "Assignments: course/release/ (to mark them, see docs/marking.md)"

test-site: $(READY) book ## Drive the built site in Chromium
	$(BIN)/python -m pytest --quiet -n 2 tests/site/test_*.py

test-lab: $(READY) ## Drive JupyterLab in Chromium
	$(BIN)/python -m pytest --quiet -n 2 --dist loadfile tests/lab/test_*.py

test-seeds: $(READY) ## Check every claim under ten other seeds (fewer: CHAPTER=10 SEEDS="3 4")
	$(BIN)/python -m tools.retest.seeds $(CHAPTER) $(if $(SEEDS),--seeds $(SEEDS))

test-latest: $(READY) ## Run every chapter on the newest scientific libraries
	$(BIN)/python -m tools.retest.latest $(CHAPTER)

bench: $(READY) ## Measure the speed of everything (some: PARTS="chapters clone")
	$(BIN)/python -m tools.bench $(PARTS)

LOCK := $(BIN)/uv pip compile --quiet pyproject.toml --group editable --universal \
	--python-version 3.11 --fork-strategy fewest --no-annotate --custom-compile-command "make lock"
# The site is built from stored outputs, so it fits no model.
UNFITTED := $(addprefix --no-emit-package ,scikit-learn scipy seaborn skops python-calamine)

lock: $(READY) ## Rewrite the pinned requirements from pyproject.toml
	$(LOCK) --all-extras -o requirements.txt
	$(LOCK) -c requirements.txt --extra site $(UNFITTED) -o requirements/book.txt
	$(LOCK) -c requirements.txt --extra lab --extra practice -o requirements/lab.txt

clean: ## Remove the built book and the caches, but not .venv or course/
	rm -rf _build dist .hypothesis .mypy_cache .pytest_cache .ruff_cache
