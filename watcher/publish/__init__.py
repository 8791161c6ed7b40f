"""History to a static site and feeds."""
