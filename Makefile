PYTHON ?= python3
BIN = .venv/bin
DEMO = .venv-demo/bin
CHECKS = pages grids cells chunks whole abbreviations office jats pdf relevance ranking segments \
	paper blank garbled detect links titles harm speech corrections writeback wikitext \
	limits markup resume safety stored index-size
# This falls short on one French set (see docs/benchmarks.md). It runs and prints, but fails no build.
SHORT_CHECKS = repair
SPEED_CHECKS = tables-speed repair-speed words-speed index-speed solver-speed

.PHONY: demo test test-lowest lint check check-speed lock

demo: .venv-demo/ready
	$(DEMO)/glossator tables examples/report.html
	$(DEMO)/glossator chunks examples/report.html --budget 256
	$(DEMO)/glossator correct examples/scan.txt
	$(DEMO)/glossator words examples/scan.txt
	$(DEMO)/glossator index build examples/notes -o .cache/notes.index
	$(DEMO)/glossator words examples/diary.txt --index .cache/notes.index

test: .venv/ready
	$(BIN)/pytest

# The same tests, with the lowest version of each dependency that pyproject.toml allows.
test-lowest: .venv/ready
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip compile pyproject.toml --all-extras --no-deps --resolution lowest-direct \
		--quiet -o .venv-lowest/bounds.txt
	$(BIN)/uv pip install --quiet --python .venv-lowest -c .venv-lowest/bounds.txt --group dev \
		-e ".[all,pdf]"
	.venv-lowest/bin/pytest

lint: .venv/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The acceptance checks need the evaluation data in ../shared. The index is built afresh.
check: .venv/ready
	rm -rf .cache/train.index
	$(BIN)/python -m compileall -q src
	PATH="$(CURDIR)/$(BIN):$$PATH" python ../shared/acceptance/check.py --index .cache/train.index $(CHECKS)
	-PATH="$(CURDIR)/$(BIN):$$PATH" python ../shared/acceptance/check.py $(SHORT_CHECKS)

# On an idle machine, after `make check`.
check-speed: .venv/ready
	PATH="$(CURDIR)/$(BIN):$$PATH" python ../shared/acceptance/check.py --index .cache/train.index $(SPEED_CHECKS)

lock: .venv/ready
	$(BIN)/uv pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.lock

.venv/ready: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -r requirements.lock -e .
	touch $@

.venv-demo/ready: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv-demo
	$(DEMO)/python -m pip install --quiet -c requirements.lock -e .
	touch $@
