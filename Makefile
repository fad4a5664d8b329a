# Needs only Python 3.11+ and make. Every target sets up .venv by itself.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# Some of every layer, with no browser and no long search.
QUICK := test_api test_board test_board_models test_game test_strategy_models test_symbols \
	bench/test_results bench/test_tasks certificate/test_header \
	$(addprefix checker/test_,mutations refutation verify) \
	$(addprefix cli/test_,bounds evaluate exists explain export main solve table verify) \
	$(addprefix codes/test_,cpsat explain solve) model/test_cnf rules/test_own_games \
	$(addprefix play/test_,codemakers review session stats) space/test_position \
	$(addprefix strategy/,test_bounds test_exists sat/test_formulas search/test_variants) \
	$(addprefix text/test_,board headers lists plain scores) web/test_games web/test_guard

.PHONY: demo quick test lint certificates clean

demo: $(VENV)/.core
	@$(BIN)/python examples/demo.py

quick: $(VENV)/.test
	$(PYTEST) $(QUICK:%=tests/%.py)

test: $(VENV)/.test
	$(PYTEST)

lint: $(VENV)/.test $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

certificates: $(VENV)/.core
	$(BIN)/cpmind verify --shipped

clean:
	rm -rf $(VENV) build dist .*_cache .hypothesis

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "cpmind needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@
