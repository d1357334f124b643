# `make test EXTRAS=dev,all` also installs PyTorch, and so tests what needs it.
EXTRAS ?= dev
PYTHON ?= python3
BIN := .venv/bin

TOOLS := $(CURDIR)/.tools
PYTEST := $(BIN)/pytest -q -n 2 --dist loadfile

.PHONY: demo test test-production soak lint openapi pins

demo: .venv/installed-
	$(BIN)/vecbridge demo

test: .venv/installed-$(EXTRAS)
	$(PYTEST)

# These need PostgreSQL's server programs; the first also npm and micromamba, for its tools.
test-production: export PATH := $(TOOLS)/python/bin:$(TOOLS)/node_modules/.bin:$(PATH):$(TOOLS)/conda/bin
test-production: .venv/installed-$(EXTRAS) $(TOOLS)/installed
	$(PYTEST) tests/service --postgresql
	$(PYTEST) --dist load tests/production

soak: .venv/installed-$(EXTRAS)
	$(BIN)/pytest -q -s tests/production/soak.py

lint: .venv/installed-$(EXTRAS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

openapi: .venv/installed-
	$(BIN)/python -m app.api.application > openapi.json

# Pin the versions that .venv holds now.
pins:
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt

.venv/installed-: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e '.[$*]'
	touch $@

$(TOOLS)/installed: tests/production/tools/package-lock.json
	$(PYTHON) -m venv $(TOOLS)/python
	$(TOOLS)/python/bin/pip install -q openapi-python-client==0.29.1
	cp tests/production/tools/package*.json $(TOOLS)
	npm ci --prefix $(TOOLS) --no-audit --no-fund
	micromamba create -q -y -p $(TOOLS)/conda -c conda-forge docker-compose minio-server
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv
