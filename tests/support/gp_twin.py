"""A slow twin of the Gaussian processes that uses no closed form for any bound.

It conditions one prior at a time and searches over them. A prior is f = GP(0, k) + phi' beta, with
beta ~ N(M a, (M + 1) / c * shape), and is named by t = M / (M + 1), from 0 to 1.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from analogon import kernels


def covariance(kernel, a, b):
    """The kernel's matrix, from its formula."""
    if isinstance(kernel, kernels.Sum | kernels.Product):
        left, right = covariance(kernel.left, a, b), covariance(kernel.right, a, b)
        return left + right if isinstance(kernel, kernels.Sum) else left * right
    picked = slice(None) if kernel.inputs is None else np.ravel(kernel.inputs)
    a, b = a[:, None, picked], b[None, :, picked]
    length = np.asarray(kernel.length)
    if isinstance(kernel, kernels.Linear):
        return kernel.variance * ((a - kernel.origin) * (b - kernel.origin) / length**2).sum(-1)
    if isinstance(kernel, kernels.Periodic):
        waves = np.sin(np.pi * (a - b) / kernel.period) / length
        return kernel.variance * np.exp(-2 * (waves**2).sum(-1))
    r = np.linalg.norm((a - b) / length, axis=-1)
    if isinstance(kernel, kernels.SquaredExponential):
        return kernel.variance * np.exp(-(r**2) / 2)
    t = np.sqrt(2 * kernel.nu) * r
    return kernel.variance * np.exp(-t) * {0.5: 1, 1.5: 1 + t, 2.5: 1 + t + t**2 / 3}[kernel.nu]


def ones(x):
    return np.ones((len(x), 1))


def subject_covariance(model, a, b):
    """That of one subject's deviations at two sets of points, for a fitted model of one input."""
    ((low, high),), factor, amplitude, decay, (_, knots, logs) = model._state.core.adaptation()[2]

    def loadings(x):
        share, waves = (x - low) / (high - low), np.arange(2, 8)
        lines = np.column_stack([np.ones(len(x)), 2 * share - 1]) @ np.reshape(factor, (2, 2)).T
        cosines = np.cos(np.pi * np.outer(share.clip(0, 1), waves)) * (waves / 2) ** -decay
        size = np.exp(np.interp(x, knots, logs) / 2)
        return size[:, None] * np.column_stack([lines, amplitude * cosines])

    return loadings(a) @ loadings(b).T


def noise_variances(model, x):
    """At these points, for a fitted model of one input."""
    profiles = model._state.core.adaptation()[1]
    return model.noise_ * np.exp(sum(np.interp(x, knots, logs) for _, knots, logs in profiles))


@dataclass
class Family:
    """The priors that share phi and a."""

    x: np.ndarray
    y: np.ndarray
    kernel: kernels.Kernel
    noise: object
    c: float
    phi: object = ones
    a: object = 1.0
    shape: object = 1.0

    def gram(self):
        return covariance(self.kernel, self.x, self.x) + np.eye(len(self.x)) * self.noise

    def at(self, points):
        """A function from t to the posterior mean and covariance at the points."""
        inverse, cross = np.linalg.inv(self.gram()), covariance(self.kernel, points, self.x)
        basis, gain = self.phi(self.x).reshape(len(self.x), -1), cross @ inverse
        rest = self.phi(points).reshape(len(points), -1) - gain @ basis
        base = covariance(self.kernel, points, points) - gain @ cross.T
        precision = self.c * np.linalg.inv(np.atleast_2d(self.shape))

        def member(t):
            spread = np.linalg.inv((1 - t) * precision + basis.T @ inverse @ basis)
            beta = spread @ (t * precision @ np.atleast_1d(self.a) + basis.T @ inverse @ self.y)
            return gain @ self.y + rest @ beta, base + rest @ spread @ rest.T

        return member


def constant_prior(x, y, kernel, noise, c):
    return [Family(x, y, kernel, noise, c, a=sign) for sign in (1.0, -1.0)]


def _least(function):
    grid = np.linspace(0, 1, 21)
    best = int(np.argmin([function(t) for t in grid]))
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, 20)]
    found = minimize_scalar(function, bounds=bounds, method="bounded", options={"xatol": 1e-9})
    return min(found.fun, function(grid[best]))


def envelope(families, points, value):
    """The least and greatest value(mean, variance) at each point, shape (2, points)."""

    def extreme(member, sign):
        def signed(t):
            mean, variance = member(t)
            return sign * value(mean.item(), variance.item())

        return _least(signed)

    members = [[family.at(point[None]) for family in families] for point in points]
    return np.array([[s * min(extreme(m, s) for m in row) for row in members] for s in (1, -1)])


def chi_squared(first, second, points, eps=0.01):
    """The least and greatest statistic on an even grid of one input, and its degrees of freedom."""
    ones_, twos = [f.at(points) for f in first], [f.at(points) for f in second]
    widest = ones_[0](1.0)[1] + twos[0](1.0)[1]
    weights = np.r_[0.5, np.ones(len(points) - 2), 0.5]
    scale = np.sqrt(weights / np.diag(widest))
    values, vectors = np.linalg.eigh(widest * np.outer(scale, scale))
    project = vectors[:, values >= eps * values[-1]].T * scale

    def statistic(t, one, two):
        (m1, v1), (m2, v2) = one(t[0]), two(t[1])
        gap = project @ (m1 - m2)
        return gap @ np.linalg.solve(project @ (v1 + v2) @ project.T, gap)

    least, most = np.inf, 0.0
    grid = [(s, t) for s in np.linspace(0, 1, 6) for t in np.linspace(0, 1, 6)]
    for pair in [(one, two) for one in ones_ for two in twos]:
        seen = [statistic(t, *pair) for t in grid]
        start, options = grid[int(np.argmin(seen))], {"ftol": 1e-14, "gtol": 1e-9}
        found = minimize(statistic, start, pair, "L-BFGS-B", bounds=[(0, 1)] * 2, options=options)
        least, most = min(least, found.fun), max(most, *seen)
    return least, most, len(project)


def restricted_likelihood(gram, y, basis):
    """The log density of y's contrasts, less a term that depends on the basis alone."""
    contrasts = np.linalg.svd(basis)[0][:, basis.shape[1] :]
    spread, seen = contrasts.T @ gram @ contrasts, contrasts.T @ y
    total = seen @ np.linalg.solve(spread, seen) + np.linalg.slogdet(2 * np.pi * spread)[1]
    return -(total + np.linalg.slogdet(basis.T @ basis)[1]) / 2


def sample(seed, rows, inputs=1, noise=0.1):
    """A smooth curve with noise, at random points of [-2, 2]."""
    random = np.random.default_rng(seed)
    x = random.uniform(-2, 2, (rows, inputs))
    return x, np.sin(2 * x[:, 0]) + x[:, 1:].sum(1) ** 2 / 4 + noise * random.normal(size=rows)
