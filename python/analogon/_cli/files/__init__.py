"""The one reader of all verbs, in two layers.

`delimited`, `workbook` and `parquet` have a library turn bytes into a grid of cells. The rest is
ours: `layout` finds the table in the grid, `shapes` turns times that run across into rows, and
`ordering` finds its time.
"""
