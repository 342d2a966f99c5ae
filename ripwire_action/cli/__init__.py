"""One module per verb, and the wiring that they share."""
