# Each target does its own set-up, in .tools/ and .venv/. All that it needs is Python 3.11+.
PYTHON ?= python3
UV := .tools/uv/bin/uv
RUN := $(UV) run --locked

# The tests start Python many times.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick lint

demo: $(UV)
	$(RUN) --no-dev driftwatch demo

test: $(UV)
	$(RUN) pytest --numprocesses auto --dist worksteal $(ARGS)

quick:
	$(MAKE) test ARGS='-m "not slow"'

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

$(UV):
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip install --quiet --disable-pip-version-check 'uv>=0.13,<0.14'
