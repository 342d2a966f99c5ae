"""A pull request gate that measures what got worse, and accepts debt only through review."""
