"""Parse and measure source files, and pair base symbols with head symbols."""
