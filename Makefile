PYTHON ?= python3
CORPUS ?=
IMTQA ?=
BIN := .venv/bin
CORPORA := web saus saus_csv troy statsheets fuste enron books $(abspath data/reviewed build/imtqa data/annotated)

.PHONY: demo test lint notebooks bench model clean

demo: .venv/installed
	$(BIN)/tablecrf extract examples/clinics.html | $(BIN)/python examples/query.py

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist loadfile --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: .venv/installed-dev
	$(BIN)/python notebooks/run.py

bench: .venv/installed-dev
	$(BIN)/python benchmarks/compare.py $(if $(CORPUS),--corpus $(CORPUS)) $(BENCH)

model: .venv/installed
	$(if $(CORPUS),,$(error give the folder of the labelled corpora: make model CORPUS=FOLDER))
	$(if $(IMTQA),,$(error give the folder of the IM-TQA tables: make model CORPUS=FOLDER IMTQA=FOLDER))
	$(BIN)/python benchmarks/imtqa_corpus.py $(IMTQA) build/imtqa
	cd $(CORPUS) && $(abspath $(BIN))/tablecrf train $(CORPORA) --split train --split dev --verdicts -j 2 \
		-o $(abspath models/default.tcrf)

clean:
	rm -rf .venv build dist *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	touch $@ .venv/installed
