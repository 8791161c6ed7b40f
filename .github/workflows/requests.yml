# Turns issue forms into pull requests. Each run serves all open requests, since GitHub drops runs that queue up.
name: Requests

on:
  issues:
    types: [opened, edited, reopened]
  push:
    paths: [watches.toml] # Keeps the other requests free of conflicts.
  workflow_dispatch:

permissions: {}

concurrency:
  group: requests-${{ github.ref }}

jobs:
  # A stranger chooses the page that this job reads, so it cannot write.
  preview:
    name: Preview
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
      issues: read # Read the forms.
      pull-requests: read # See which are served already.
    outputs:
      waiting: ${{ steps.preview.outputs.waiting }}
    steps:
      - &checkout
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.ref }}
          persist-credentials: false
      - uses: ./.github/actions/install # zizmor: ignore[self-repository]
      - id: preview
        name: Preview the requested pages
        run: watcher github preview-requests "$RUNNER_TEMP/requests/previews.json"
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - if: steps.preview.outputs.waiting == 'true'
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: requests
          path: ${{ runner.temp }}/requests
          retention-days: 1
          overwrite: true

  propose:
    name: Propose
    needs: preview
    if: ${{ !cancelled() && needs.preview.outputs.waiting == 'true' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # Push a branch for each request.
      issues: write # Say what is wrong with a form.
      pull-requests: write # Open the pull requests.
    steps:
      - *checkout
      - uses: ./.github/actions/install # zizmor: ignore[self-repository]
        with:
          extras: "false"
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        continue-on-error: true # One page that breaks the preview must not hold up every request.
        with:
          name: requests
          path: ${{ runner.temp }}/requests
      - name: Open or update the pull requests
        run: watcher github propose "$RUNNER_TEMP/requests/previews.json"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          GIT_CONFIG_COUNT: "1"
          GIT_CONFIG_KEY_0: credential.${{ github.server_url }}.helper
          GIT_CONFIG_VALUE_0: '!f() { echo username=x-access-token; echo "password=$GITHUB_TOKEN"; }; f'
