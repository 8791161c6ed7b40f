"""A crawl on the site: its audit by section, its page tree and the feeds of its sections."""
