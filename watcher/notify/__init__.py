"""History to messages, and their delivery."""
