"""`python -m analogon`."""

from analogon._cli import main

main()
