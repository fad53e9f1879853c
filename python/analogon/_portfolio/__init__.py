"""Log-optimal portfolios: the solver, the sequential model and its results."""
