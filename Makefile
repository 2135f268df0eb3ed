PYTHON ?= python3
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
DEMO := .venv-demo/$(BIN)
DEV := .venv/$(BIN)
# The libraries' versions for test-core: newest, or the lowest that pyproject.toml allows.
VERSIONS ?= newest
CORE := .venv-core-$(VERSIONS)
DOCUMENTS := .venv-documents
RESOLUTION_newest := highest
RESOLUTION_lowest := lowest-direct
# Each file stays in one process, which then makes its fixtures once.
PYTEST := -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile
# The workers already fill the cores, where PyTorch's own threads would only spin.
test: export OMP_NUM_THREADS := 1
# The tests start the command hundreds of times, and it must not be compiled for each.
unexport PYTHONDONTWRITEBYTECODE
CORE_TESTS := cli/test_cli_label cli/test_process decoding/test_decoding formats/test_records \
  lang/test_sentences lang/test_text runtime/test_model_folder test_document test_labeler test_released test_roles

.PHONY: demo test test-core test-documents lint benchmark browser emulator

demo: .venv-demo/installed
	$(DEMO)/rolecall label examples/news.txt

test: .venv/installed browser emulator
	$(DEV)/python $(PYTEST)

test-core: $(CORE)/installed
	$(CORE)/$(BIN)/python $(PYTEST) -m "not extras" $(CORE_TESTS:%=tests/%.py)

# The documents extra alone, with the oldest libraries that it allows.
test-documents: $(DOCUMENTS)/installed
	$(DOCUMENTS)/$(BIN)/python $(PYTEST) -m "not extras" tests/formats/documents tests/formats/tables \
	  --ignore tests/formats/documents/test_ocr.py

lint: .venv/installed
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports --no-cache

# ARCHIVES is a folder of the corpora's archives. Without it they are downloaded.
benchmark: .venv/installed
	$(DEV)/python benchmarks/labelling.py $(if $(ARCHIVES),--archives "$(ARCHIVES)")

# The page tests drive the system's Chromium. Debian's root installs it; others get Playwright's.
browser: .venv/installed
	@command -v "$${CHROMIUM:-chromium}" || command -v chromium-browser || command -v google-chrome \
	  || { [ "$$(id -u)" = 0 ] && [ -f /etc/debian_version ] && apt-get update -qq \
	       && apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core; } \
	  || $(DEV)/playwright install chromium
	@command -v firefox-esr || command -v firefox \
	  || { [ "$$(id -u)" = 0 ] && [ -f /etc/debian_version ] && apt-get update -qq \
	       && apt-get install -y -qq --no-install-recommends firefox-esr; } \
	  || echo "Without Firefox, the editor's tests in it are skipped."

# One benchmark emulates a processor without VNNI.
emulator:
	@command -v qemu-x86_64 \
	  || { [ "$$(id -u)" = 0 ] && [ -f /etc/debian_version ] && apt-get update -qq \
	       && apt-get install -y -qq --no-install-recommends qemu-user; } \
	  || echo "Without qemu-x86_64, the test of that benchmark is skipped."

.venv-demo/installed: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	$(DEMO)/python -m pip install --quiet --editable .
	touch $@

$(CORE)/installed: pyproject.toml
	$(PYTHON) -m venv --clear $(CORE)
	$(CORE)/$(BIN)/python -m pip install --quiet uv
	$(CORE)/$(BIN)/python -m uv pip install --quiet --resolution=$(RESOLUTION_$(VERSIONS)) \
	  --editable ".[test]"
	touch $@

$(DOCUMENTS)/installed: pyproject.toml
	$(PYTHON) -m venv --clear $(DOCUMENTS)
	$(DOCUMENTS)/$(BIN)/python -m pip install --quiet uv
	$(DOCUMENTS)/$(BIN)/python -m uv pip install --quiet --resolution=lowest-direct \
	  --editable ".[documents,test]" "python-docx>=1.1"
	touch $@

# The pin is for development alone. The package itself gives lower bounds only.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(DEV)/python -m pip install --quiet torch==2.13.0 --editable ".[train,documents,ocr,serve,spacy,ray,dev]"
	touch $@
