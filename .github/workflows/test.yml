name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  core:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      matrix:
        include:
          - { python: "3.11", versions: lowest }
          - { python: "3.13", versions: newest }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: make test-core VERSIONS=${{ matrix.versions }}

  all:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      # PyTorch's build for CPUs, which spares the runner's disk the CUDA libraries.
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make demo
      - run: make lint
      - run: make test
