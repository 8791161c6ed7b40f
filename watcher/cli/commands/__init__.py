"""One module per command, named after it. Each imports its stage late, so that `--help` is instant."""
