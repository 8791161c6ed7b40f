name: Tests

on:
  pull_request:
    paths-ignore: [watches.toml]
  push:
    branches: [main]
    paths-ignore: [watches.toml, "snapshots/**"]

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: bash .ci/run
