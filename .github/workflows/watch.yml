name: Watch

on:
  schedule:
    - cron: "23 */6 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: watch

jobs:
  watch:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.ref }}
      - name: Install watcher
        run: |
          python3 -m venv "$RUNNER_TEMP/watcher"
          "$RUNNER_TEMP/watcher/bin/pip" install --quiet --constraint constraints.txt .
          echo "$RUNNER_TEMP/watcher/bin" >> "$GITHUB_PATH"
      - name: Check, commit and push
        run: watcher run --push --no-notify
        env: &secrets
          WATCHER_ENV: ${{ secrets.WATCHER_ENV }}
          WATCHER_SMTP_URL: ${{ secrets.WATCHER_SMTP_URL }}
          WATCHER_SMTP_USER: ${{ secrets.WATCHER_SMTP_USER }}
          WATCHER_SMTP_PASSWORD: ${{ secrets.WATCHER_SMTP_PASSWORD }}
      # Pages would make a private repository's site public.
      - if: github.event.repository.private == false
        uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: site
      - if: github.event.repository.private == false
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
        continue-on-error: true
      - name: Notify, and push the cursors
        run: watcher notify --push
        env: *secrets
