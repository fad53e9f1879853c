"""Seeded streams of labels."""

import numpy as np


def markov(rows, seed, table):
    """Labels whose chances are table[the last k labels], and the chances of each row."""
    order, random = table.ndim - 1, np.random.default_rng(seed)
    edges, draws = table.cumsum(axis=-1), random.random(rows)
    labels = [0] * order
    for draw in draws:
        labels.append(int((edges[tuple(labels[-order:])][:-1] <= draw).sum()))
    labels = np.array(labels)
    return labels[order:], table[tuple(labels[lag : lag + rows] for lag in range(order))]


def random_table(classes, order, seed=0):
    return np.random.default_rng(seed).dirichlet(np.full(classes, 0.7), (classes,) * order)


def weather(rows, seed):
    """Three labels that depend on two inputs and on the last label. Longer runs extend shorter."""
    draws = np.random.default_rng(seed).normal(size=(rows, 3))
    x, labels, last = 10 + 3 * draws[:, :2], [], 0
    for first, second, noise in draws:
        last = int(np.digitize(first - 0.5 * second + 0.4 * noise + 0.5 * last, [0, 1]))
        labels.append(("sun", "cloud", "rain")[last])
    return np.array(labels), x


def tickets(rows, seed):
    """Labels, and a table of a category, a few words and a number, each of which tells of them."""
    labels, x = weather(rows, seed)
    draws = np.random.default_rng(seed + 1).integers(4, size=(rows, 2))
    towns = np.array(["Oslo", "Rome", "Lima", "Cork"])[np.where(labels == "sun", 1, draws[:, 0])]
    notes = [
        f"Some {y if n else 'fog'} at gate{n}" for y, n in zip(labels, draws[:, 1], strict=True)
    ]
    return labels, np.array([*zip(towns.tolist(), notes, x[:, 0].tolist(), strict=True)], object)


def words(rows, seed):
    """Labels alone."""
    return (np.array(list("abcd"))[markov(rows, seed, random_table(4, 2))[0]],)
