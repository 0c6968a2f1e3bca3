# `make run` and `make test` each work on a fresh machine.

BIN := .venv/bin
UV := .tools/bin/uv
UV_VERSION := 0.14.1
RATTLER_VERSION := 0.30.2
PYTHON_VERSION := 3.15
PORT ?= 8000
# One process more than there are cores, since many tests wait for a server.
PYTEST = $(BIN)/pytest --numprocesses $$(($$(nproc) < 6 ? $$(nproc) + 1 : 6))

.PHONY: install install-all run test test-services lint bench drill messages pins

install: .venv/installed
	@deploy/set-up-host

# Also what PostgreSQL, Redis, S3 and single sign-on need.
install-all: install
	$(UV) pip install --quiet --python .venv --compile-bytecode -r requirements-all.txt

run: install
	@exec $(BIN)/noj serve --port $(PORT)

test: .venv/installed-dev
	@deploy/set-up-host --for-tests
	$(PYTEST) $(ARGS)

# The tests that use the database, storage or broker, again on PostgreSQL, S3 and Redis.
test-services: .venv/installed-dev
	@deploy/set-up-host --for-tests
	TEST_ON=services $(PYTEST) -m services $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	@deploy/set-up-host --for-bench
	$(BIN)/python -m bench $(ARGS)

drill: .venv/installed-dev
	@deploy/set-up-host --for-bench
	$(BIN)/python -m bench.drill $(ARGS)

# After a change to any text that people read.
messages: .venv/installed-dev
	@deploy/set-up-host --for-tests
	$(BIN)/python -m neuro_oj.catalogs

# After a change to the dependencies in pyproject.toml.
COMPILE = $(UV) pip compile --quiet --universal --python-version 3.12 --no-header --no-annotate pyproject.toml
pins: | .tools/uv-$(UV_VERSION)
	$(COMPILE) -o requirements.txt
	$(COMPILE) --extra all -c requirements.txt -o requirements-all.txt
	$(COMPILE) --extra dev -c requirements-all.txt -o requirements-dev.txt

.tools/uv-$(UV_VERSION):
	@deploy/set-up-host --python
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv==$(UV_VERSION)
	@touch $@

# The newest Python from uv, or else from conda-forge, or else any that is new enough.
CREATE_VENV = $(UV) venv --quiet --clear .venv --python
.venv/python-$(PYTHON_VERSION): | .tools/uv-$(UV_VERSION)
	$(CREATE_VENV) $(PYTHON_VERSION) 2>/dev/null \
	|| { $(UV) pip install --quiet --python .tools py-rattler==$(RATTLER_VERSION) \
	    && .tools/bin/python deploy/install_conda_python.py $(PYTHON_VERSION) $(CURDIR)/.tools/python \
	    && $(CREATE_VENV) .tools/python/bin/python3; } \
	|| $(CREATE_VENV) '>=3.12'
	@touch $@

.venv/installed: requirements.txt pyproject.toml .venv/python-$(PYTHON_VERSION)
	$(UV) pip install --quiet --python .venv --compile-bytecode -r requirements.txt -e .
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(UV) pip install --quiet --python .venv --compile-bytecode -r requirements-dev.txt
	@touch $@
