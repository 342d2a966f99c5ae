"""Failures that a user can mend."""


class CannotRun(Exception):
    """One line that says what happened and what to do. The run ends with exit 2."""
