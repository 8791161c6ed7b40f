"""Fetch, extract and compare, for many watches at once. The results are plain values."""
