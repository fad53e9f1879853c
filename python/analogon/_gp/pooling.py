"""A second opinion on two curves that have almost no noise.

Noise covers small errors of the kernel. Without it, a corner that one group's rows catch and the
other's miss passes for a difference. One curve through all the rows is then the likelier account.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analogon._data.inputs import Columns
from analogon._gp.inputs import NONE, read_noise
from analogon._gp.priors import Prior
from analogon._gp.training import Group, Recipe, Trained, Watcher, likelihoods, train

_PROBES = 100  # rows of each group


def interpolates(
    trained: Trained, groups: Sequence[Group], noises: Sequence[float], threads: int
) -> bool:
    """Whether the curves follow their rows so closely that a row is over half of its own fit."""
    left = []
    for model, group in zip(trained.models, groups, strict=True):
        x = np.ascontiguousarray(group.x[:: len(group.x) // _PROBES + 1])
        found = model.posterior(x, Prior("constant").basis(x), True, threads, None)
        left.append(found.variance(False, NONE)[0].mean())
    return bool(2 * sum(left) >= sum(noises))


def one_curve_is_likelier(
    trained: Trained,
    recipe: Recipe,
    groups: Sequence[Group],
    columns: Columns,
    threads: int,
    watcher: Watcher,
) -> bool:
    """Whether all the rows, tuned as one group, have a higher likelihood than the two groups."""
    x, y = np.vstack([g.x for g in groups]), np.concatenate([g.y for g in groups])
    noise = None
    if recipe.optimize == "kernel" or any(np.ndim(g.noise) for g in groups):
        entry = trained.entries[int(np.argmax(likelihoods(trained.models)))]
        noise = np.concatenate([
            read_noise(g.noise, len(g.y)) if np.ndim(g.noise) else np.full(len(g.y), own)
            for g, own in zip(groups, entry.noises, strict=True)
        ])  # fmt: skip
        # Noises that came paired with the kernels are now those of the rows.
        if isinstance(recipe.kernel, list | tuple):
            recipe = replace(recipe, kernel=entry.kernel)
    pooled = train(recipe, [Group(x, y, noise)], Prior("constant"), columns, threads, watcher)
    # Two groups have one more level. The gap between the levels gets the prior N(0, 2 var y).
    apart = likelihoods(trained.models).max() - np.log(4 * np.pi * y.var()) / 2
    return bool(likelihoods(pooled.models).max() > apart)
