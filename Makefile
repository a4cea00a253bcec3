PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test test-postgres test-wheel lint messages install

demo: $(INSTALLED)
	NIBAN_HOME=.demo DATABASE_URL= CELERY_BROKER_URL= NIBAN_URL= $(BIN)/niban demo $(ARGS)

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

# The tests that use a database, again, on a throwaway PostgreSQL.
test-postgres: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --ds tests.support.postgres_settings -m 'database and not installs' $(ARGS)

# Installs the wheel into new environments, with the pinned and the lowest versions, and uses it.
test-wheel: $(INSTALLED)
	$(BIN)/pytest tests/test_installation.py -m installs $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# make messages APP=search
messages: $(INSTALLED)
	$(BIN)/python tools/messages.py $(APP)

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit("niban needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements-dev.txt --editable '.[dev]'
	touch $@
