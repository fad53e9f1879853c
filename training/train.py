"""Trains the Forecaster's prior on simulated series, and writes its weights.

    python training/train.py

The result depends on the seed, the steps and the instruction set, and not on the threads. Install
the package again to build the new weights into it.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from analogon import _core
from simulator import Pool

Singles = NDArray[np.float32]

WEIGHTS = Path(__file__).resolve().parents[1] / "cpp/analogon/forecast/prior/weights.bin"
BATCH = 1024  # examples
POOL = 24_000  # series
RENEWED = 24  # series, at each step
RATE = 0.008
DECAY = 0.01


def layers_of(parameters: Singles) -> list[Singles]:
    """A view of each layer, with a row for each input and a last one for the biases."""
    sizes = [outputs * (inputs + 1) for outputs, inputs in _core.prior.LAYERS]
    parts = np.split(parameters, np.cumsum(sizes)[:-1])
    return [
        part.reshape(-1, outputs)
        for part, (outputs, _) in zip(parts, _core.prior.LAYERS, strict=True)
    ]


def initial_parameters(random: np.random.Generator) -> Singles:
    """Encoder and decoder end in small layers, so the first forecast is the last value."""
    parameters = np.zeros(
        sum(rows * (columns + 1) for rows, columns in _core.prior.LAYERS), np.float32
    )
    for layer, size in zip(layers_of(parameters), (1, 1, 1, 0.1, 1, 1, 1, 1, 0.01), strict=True):
        layer[:-1] = size * random.standard_normal(layer[:-1].shape) / np.sqrt(len(layer))
    return parameters


def orthogonalised(matrix: Singles) -> Singles:
    """Moves every singular value near 1, by Newton-Schulz steps (Muon; Jordan et al., 2024)."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + 1e-20)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix


def train(seed: int, steps: int, threads: int, pool_size: int = POOL) -> Singles:
    random = np.random.default_rng(seed)
    parameters, pool = initial_parameters(random), Pool(random, pool_size)
    momentum = np.zeros_like(parameters)
    started, losses = time.perf_counter(), []
    usual_norm = np.inf
    for step in range(steps):
        pool.renew(RENEWED)
        gradient, found = pool.core.gradient(parameters, pool.examples(BATCH), threads)
        norm = float(np.linalg.norm(gradient))
        gradient *= min(1, 1.5 * usual_norm / norm)
        usual_norm = norm if step == 0 else 0.95 * usual_norm + 0.05 * min(norm, 1.5 * usual_norm)
        momentum = 0.9 * momentum + gradient
        rate = RATE * min((step + 1) / 50, 1 - step / steps)
        for layer, slope in zip(
            layers_of(parameters), layers_of(gradient + 0.9 * momentum), strict=True
        ):
            layer *= 1 - rate * DECAY
            layer -= rate * orthogonalised(slope)
        losses.append(np.nanmean(np.log(np.minimum(found, 100) + 0.05)))
        if (step + 1) % max(steps // 20, 1) == 0:
            seconds = time.perf_counter() - started
            print(
                f"step {step + 1}: log loss {np.mean(losses):.4f} after {seconds:.0f} s", flush=True
            )
            losses.clear()
    return parameters


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=12_000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        parameters = train(arguments.seed, arguments.steps, arguments.threads)
    parameters.astype("<f2").tofile(arguments.output)


if __name__ == "__main__":
    main()
