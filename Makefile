PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PEERS ?= .peers

.PHONY: demo run test lint faults bench constraints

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

faults: $(VENV)/.ready-dev
	KILLS=200 $(BIN)/pytest -q tests/test_kills.py tests/test_faults.py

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
	@touch $@

$(VENV)/.ready-dev: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ $(VENV)/.ready

