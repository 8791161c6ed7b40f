"""Finds more documents for a watch, and audits them."""
