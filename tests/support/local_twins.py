"""Slow, plain twins of the local estimators. Each gives the weights, a row for each query."""

import numpy as np

TIE = 1e-11


def squared_distances(X, queries):
    return ((queries[:, None, :] - X[None, :, :]) ** 2).sum(axis=2)


def nearest(distances, k):
    k = min(k, distances.shape[1])
    last = np.sort(distances, axis=1)[:, [k - 1]]
    inside = distances < last * (1 - TIE)
    tied = ~inside & (distances <= last * (1 + TIE))
    places = k - inside.sum(axis=1, keepdims=True)
    return inside + tied * places / tied.sum(axis=1, keepdims=True)


def weights(method, size, X, queries, leave_one_out=False):
    if method == "partition":
        X, queries = np.floor(X / size), np.floor(queries / size)
    distances = squared_distances(X, queries)
    if leave_one_out:
        np.fill_diagonal(distances, np.inf)
    if method == "neighbors":
        found = nearest(distances, size)
    elif method == "gaussian":
        found = np.exp((distances.min(axis=1, keepdims=True) - distances) / (2 * size**2))
    elif method == "epanechnikov":
        found = np.where(distances <= size**2 * (1 - TIE), 1 - distances / size**2, 0)
    else:
        found = 1.0 * (distances <= (size**2 * (1 + TIE) if method == "box" else 0))
    empty = found.sum(axis=1) == 0
    found[empty] = nearest(distances, 1)[empty]
    return found / found.sum(axis=1, keepdims=True)


def measured(X, bend):
    """The columns after their bends, centred on the median and standardised."""
    origin, knee = bend.T
    X = np.where(knee > 0, np.arcsinh((X - origin) / np.where(knee > 0, knee, 1)), X)
    return (X - np.sort(X, axis=0)[len(X) // 2]) / X.std(axis=0)
