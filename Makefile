PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
TORCH := torch==2.13.0
# The plugins that are packages of their own.
SEPARATE := $(dir $(wildcard plugins/*/pyproject.toml))
PARALLEL ?= --numprocesses auto --maxprocesses 4 --dist loadfile

# The tests take the cores between them, so a library's own threads would only wait.
test test-lowest test-outside: export OMP_NUM_THREADS = 1

.PHONY: demo docs test test-lowest test-outside

demo: .venv/installed
	mkdir -p demo
	$(BIN)/flekta analyze --lang cs --text "Česká republika byla zastoupena ministrem."
	$(BIN)/flekta analyze --lang tr --text "Öğrenciler İzmir'deki okullardan yararlanıyor."
	$(BIN)/flekta train corpora/cs-sample.train.csv --lang cs -o demo/cs.flekta
	$(BIN)/flekta classify demo/cs.flekta --text "Brankář chytil penaltu a hosté vyhráli."
	$(BIN)/flekta train corpora/tr-sample.train.csv --lang tr -o demo/tr.flekta
	$(BIN)/flekta classify demo/tr.flekta --text "Kaleci penaltıyı kurtardı, takım kazandı."

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -m "not outside and not slow" $(PARALLEL)
	$(INSTALL) --reinstall --no-build-isolation --target .venv/plugins $(addprefix ./,$(SEPARATE))
	PYTHONPATH=.venv/plugins $(BIN)/pytest $(addsuffix tests,$(SEPARATE)) $(PARALLEL)

# The quick tests again, with each library at the lowest version that pyproject.toml allows.
test-lowest: .venv/installed-lowest
	$(LOWEST)/bin/pytest -m "not outside and not slow" $(PARALLEL)

docs: .venv/installed-dev
	$(BIN)/python -m tools.reference
	$(BIN)/mkdocs build

# The slow tests, and those that need the programs that .ci/run installs.
test-outside: .venv/installed-outside
	$(BIN)/pytest -m "outside or slow" $(PARALLEL)

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable ".[dev]"
	touch $@

.venv/installed-lowest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python $(LOWEST)
	$(BIN)/python -m tools.lowest_versions > $(LOWEST)/constraints.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) -c $(LOWEST)/constraints.txt --editable ".[dev]"
	touch $@

# pip installs torch, since pip's settings may point to a build without CUDA.
.venv/installed-outside: .venv/installed-dev
	$(BIN)/pip install --quiet --no-compile --no-deps $(TORCH)
	$(INSTALL) $(TORCH) --editable ".[dev,outside]"
	touch $@
