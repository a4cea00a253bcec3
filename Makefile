PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
FRESH_KERNELS := .venv/.kernels

.PHONY: demo test test-postgres test-wheel lint messages install

demo: $(FRESH_KERNELS)
	NIBAN_HOME=.demo DATABASE_URL= CELERY_BROKER_URL= NIBAN_URL= $(BIN)/niban demo $(ARGS)

test: $(FRESH_KERNELS)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

# The tests that use a database, again, on a throwaway PostgreSQL.
test-postgres: $(FRESH_KERNELS)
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

install: $(FRESH_KERNELS)

# Numba's cache does not notice when a kernel's helper in another file changes.
$(FRESH_KERNELS): $(shell grep -rl --include='*.py' -e numba -e clustering.jit clustering food_db recipes_site) $(INSTALLED)
	find clustering food_db recipes_site -name '*.nb[ci]' -delete
	touch $@

$(INSTALLED): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit("niban needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements-dev.txt --editable '.[dev]'
	touch $@
