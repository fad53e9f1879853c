"""The one reader of all verbs: bytes to a grid of cells, to a table, to typed columns."""
