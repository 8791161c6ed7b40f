"""The patterns of `download`."""

DownloadPatterns = tuple[str, ...]
