"""Two documents to a verdict and a diff, with no I/O."""
