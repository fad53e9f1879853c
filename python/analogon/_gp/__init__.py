"""Gaussian processes, precise and imprecise, and the test of two curves."""
