# Puts the preview on its pull request. This runs the default branch's code, and never checks out the proposal.
name: Comment

on:
  # The artifact is only ever quoted, and the call-outs are worked out here.
  workflow_run: # zizmor: ignore[dangerous-triggers]
    workflows: [Preview]
    types: [completed]

permissions: {}

concurrency:
  group: comment-${{ github.event.workflow_run.head_sha }}

jobs:
  comment:
    name: Comment
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      actions: read # Download the preview.
      contents: read
      pull-requests: write # Post the comment.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/install # zizmor: ignore[self-repository]
        with:
          extras: "false"
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        continue-on-error: true # Without a preview, the call-outs are still posted.
        with:
          name: preview
          path: ${{ runner.temp }}/preview
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - name: Post or update the comment
        run: watcher github comment "$RUNNER_TEMP/preview/preview.json"
        env:
          GITHUB_TOKEN: ${{ github.token }}
