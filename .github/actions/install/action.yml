name: Install watcher
description: Puts watcher on the PATH, with the extras that watches.toml needs.

inputs:
  source:
    description: This repository (.), or git+URL@COMMIT. Never a bare name, which is somebody else's package.
    default: "."
  extras:
    description: Whether this job fetches pages or sends messages.
    default: "true"

runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
      with:
        version: "0.14.0"
        enable-cache: true
        prune-cache: false
        cache-dependency-glob: |
          constraints.txt
          .github/actions/install/action.yml
    - name: Install watcher
      shell: bash
      env:
        SOURCE: ${{ inputs.source }}
        EXTRAS: ${{ inputs.extras }}
      # The path is the runner's own folder, and holds nothing from an event.
      run: | # zizmor: ignore[github-env]
        code=$PWD
        if [ "$SOURCE" != . ]; then
          # A checkout, because the versions to install are pinned in its constraints.txt.
          code=$RUNNER_TEMP/watcher-code
          url=${SOURCE#git+}
          git init --quiet "$code"
          git -C "$code" fetch --quiet --depth=1 "${url%@*}" "${url##*@}"
          git -C "$code" checkout --quiet FETCH_HEAD
        fi
        export VIRTUAL_ENV=$RUNNER_TEMP/watcher
        uv venv --quiet --no-project --python=python3 "$VIRTUAL_ENV"
        uv pip install --quiet --constraint="$code/constraints.txt" "$code"
        if [ "$EXTRAS" = true ]; then
          extras=$("$VIRTUAL_ENV/bin/watcher" github extras)
          [ -z "$extras" ] || uv pip install --quiet --constraint="$code/constraints.txt" "${code}[$extras]"
        fi
        # Only the command goes on the PATH, so that commands in watches.toml get the runner's own Python.
        mkdir -p "$RUNNER_TEMP/bin"
        ln -sf "$VIRTUAL_ENV/bin/watcher" "$RUNNER_TEMP/bin/"
        echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
