"""The one cheap pass over unchanged files, for copies and references."""
