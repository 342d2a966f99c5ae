"""A repository's set-up: what `init` writes and `doctor` checks."""
