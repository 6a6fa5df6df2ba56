PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench browsers generate programs

run: .venv/app-installed
	$(BIN)/streamlit run app.py $(FLAGS)

test: programs node_modules/.package-lock.json
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: programs node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci --error-on-warnings
	npx tsc

bench: .venv/dev-installed programs
	$(BIN)/python -m benchmarks --seed $(or $(SEED),0) $(ONLY)

# Needs Debian's firefox-esr, webkit2gtk-driver, xvfb and xauth, and micromamba for geckodriver.
browsers: .venv/dev-installed .tools/geckodriver
	xvfb-run --auto-servernum --server-args="-screen 0 1400x900x24" $(BIN)/python -m harness.other_browsers $(ONLY)

.tools/geckodriver:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge geckodriver

generate: .venv/dev-installed node_modules/.package-lock.json
	$(BIN)/python -m scripts.generate_protocol > logit_lab/frontend/protocol.js
	node scripts/vendor.js

programs: .venv/dev-installed
	@$(BIN)/python -m harness.install

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app-installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev-installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/app-installed

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
