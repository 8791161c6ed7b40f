PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PEERS ?= .peers
TOOLS ?= .tools

.PHONY: demo run test lint faults workflows schema bench constraints

demo: $(VENV)/.ready
	@$(BIN)/watcher demo

run: $(VENV)/.ready
	@$(BIN)/watcher run --local

test: $(VENV)/.ready-dev
	$(BIN)/pytest -q -n 4

lint: $(VENV)/.ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/zizmor --quiet --offline .github

faults: $(VENV)/.ready-dev
	KILLS=200 $(BIN)/pytest -q tests/test_kills.py tests/test_faults.py

# Lints the workflows, then executes them with act in a network that has only loopback.
workflows: export PATH := $(abspath $(BIN)):$(abspath $(TOOLS))/bin:$(PATH)
workflows: $(VENV)/.ready-dev $(TOOLS)/.ready
	actionlint
	WHEELS=$(TOOLS)/wheels unshare -rn sh -c 'ip link set lo up && pytest -q -n 2 tests/workflows'

$(TOOLS)/.ready: constraints.txt $(VENV)/.ready-dev
	micromamba create --yes --quiet --prefix $(abspath $(TOOLS)) --channel conda-forge act=0.2.87 actionlint=1.7.12 shellcheck
	$(BIN)/pip wheel --quiet --constraint constraints.txt --wheel-dir $(TOOLS)/wheels hatchling .
	@touch $@

schema: $(VENV)/.ready
	$(BIN)/watcher schema > watches.schema.json

# CORPUS is the unpacked pages corpus. Some peers call home, so all run in a network that has only loopback.
bench: $(VENV)/.ready-dev $(PEERS)/.ready
	unshare -rn sh -c 'ip link set lo up && $(BIN)/python -m benchmarks.speed "$(CORPUS)" --peers $(PEERS)'

$(PEERS)/.ready:
	for peer in urlwatch==2.29 webchanges==3.37.0 changedetection.io==0.60.10; do \
		$(PYTHON) -m venv $(PEERS)/$${peer%==*} && $(PEERS)/$${peer%==*}/bin/pip install --quiet $$peer html2text || exit; \
	done
	@touch $@

# Pins the newest versions that pyproject.toml allows.
constraints:
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(VENV)/.ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	$(BIN)/python -m compileall -q watcher
	@touch $@

$(VENV)/.ready-dev: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q watcher
	@touch $@ $(VENV)/.ready

