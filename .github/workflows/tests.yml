# Tests watcher's own code. An archive that never edits the code never runs this, and may delete it.
name: Tests

on:
  pull_request:
    paths: &code
      [.ci/**, .github/**, benchmarks/**, docs/**, tests/**, watcher/**, constraints.txt, Makefile, pyproject.toml]
  push:
    branches: [main]
    paths: *code
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    name: Tests
    # The first commit of a copy of this template creates its branch, and has been tested already.
    if: ${{ !github.event.created }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: bash .ci/run
