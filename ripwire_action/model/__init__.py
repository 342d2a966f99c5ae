"""The frozen dataclasses and protocols that every other part shares."""
