# Checks the pages that are due, commits what changed, publishes the site and tells people.
name: Watch

on:
  schedule:
    - cron: "23 */6 * * *"
  push:
    paths: [watches.toml]
  workflow_dispatch:

permissions: {}

concurrency:
  group: watch-${{ github.ref }}

env:
  # Git takes the token from the step's environment, so it is never on disk for a watch's command to read.
  GIT_CONFIG_COUNT: "1"
  GIT_CONFIG_KEY_0: credential.${{ github.server_url }}.helper
  GIT_CONFIG_VALUE_0: '!f() { echo username=x-access-token; echo "password=$GITHUB_TOKEN"; }; f'

jobs:
  check:
    name: Check
    if: github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions: &recording
      contents: write # Push the snapshots and the run state.
      pages: read # Learn whether Pages is on, and its address.
    outputs:
      shards: ${{ steps.prepare.outputs.shards }}
      count: ${{ steps.prepare.outputs.count }}
      uploaded: ${{ steps.upload.outcome == 'success' }}
    steps:
      - &checkout
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.ref }} # A run that waited its turn needs the newest commit.
          persist-credentials: false
      - &install
        uses: ./.github/actions/install # zizmor: ignore[self-repository]
      - &prepare
        id: prepare
        name: Read the settings
        run: watcher github prepare
        env: &secrets
          GITHUB_TOKEN: ${{ github.token }}
          WATCHER_ENV: ${{ secrets.WATCHER_ENV }}
      - if: steps.prepare.outputs.shards == ''
        uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with: &site-cache
          path: site
          key: site-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: site-
      - id: run
        if: steps.prepare.outputs.shards == ''
        name: Check, commit and push
        run: watcher run --push --no-notify
        env: *secrets
      - &upload
        id: upload
        if: ${{ !cancelled() && steps.prepare.outputs.publish == 'true' && steps.run.outputs.built == 'true' }}
        uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: site

  # With `shards = N` in watches.toml, these two jobs do the checking instead.
  fetch:
    name: Fetch
    needs: check
    if: needs.check.outputs.shards != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.check.outputs.shards || '[1]') }}
    steps:
      - *checkout
      - *install
      - name: Hide the secrets from the log
        run: watcher github mask
        env: *secrets
      - name: Check this runner's share
        run: watcher fetch --shard "$SHARD/$COUNT" --out "$RUNNER_TEMP/shards/$SHARD.shard"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          WATCHER_ENV: ${{ secrets.WATCHER_ENV }}
          SHARD: ${{ matrix.shard }}
          COUNT: ${{ needs.check.outputs.count }}
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shards
          retention-days: 1
          overwrite: true

  record:
    name: Record
    needs: [check, fetch]
    if: ${{ !cancelled() && needs.check.outputs.shards != '' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions: *recording
    outputs:
      uploaded: ${{ steps.upload.outcome == 'success' }}
    steps:
      - *checkout
      - *install
      - *prepare
      - uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with: *site-cache
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        continue-on-error: true # `watcher record` reports what is missing.
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards
      - id: run
        name: Commit and push
        run: watcher record --push --no-notify "$RUNNER_TEMP"/shards/*.shard
        env: *secrets
      - *upload

  publish:
    name: Publish
    needs: [check, record]
    if: ${{ !cancelled() && (needs.check.outputs.uploaded == 'true' || needs.record.outputs.uploaded == 'true') }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write # Deploy the site.
      id-token: write # Prove to Pages where the deployment comes from.
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0

  # Last, so that links lead to pages that exist. It announces only what has been pushed.
  notify:
    name: Notify
    needs: [check, record, publish]
    if: ${{ !cancelled() && needs.check.result != 'skipped' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write # Push the delivery cursors.
      issues: write # Post alerts and failures.
      pages: read # Learn the site's address.
    steps:
      - *checkout
      - *install
      - name: Read the settings
        run: watcher github prepare --deployed "$DEPLOYED"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          WATCHER_ENV: ${{ secrets.WATCHER_ENV }}
          DEPLOYED: ${{ needs.publish.result == 'success' }}
      - name: Send what is owed
        run: watcher notify --push
        env: *secrets
