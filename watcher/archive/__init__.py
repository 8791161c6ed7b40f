"""The only code that knows git: commits, history, run state and pushing."""
