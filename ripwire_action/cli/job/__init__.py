"""The parts of the `action` verb."""
