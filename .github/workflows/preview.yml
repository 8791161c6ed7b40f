# Shows what a pull request would watch. A fork controls this run, so it has no secrets and cannot write.
name: Preview

on:
  pull_request:
    paths: [watches.toml]

permissions: {}

concurrency:
  group: preview-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  preview:
    name: Preview
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # Past alerts are replayed under the new rules.
          persist-credentials: false
      - uses: ./.github/actions/install # zizmor: ignore[self-repository]
      # What is checked out is the merge, whose first parent is the base branch.
      - name: Validate and preview
        run: watcher preview --base HEAD^1 --untrusted --out "$RUNNER_TEMP/preview/preview.json"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: preview
          path: ${{ runner.temp }}/preview
          retention-days: 1
          overwrite: true
