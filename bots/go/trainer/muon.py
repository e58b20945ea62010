"""Muon: momentum whose every direction takes a step of the same length."""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95


def orthogonalised(matrix: Tensor) -> Tensor:
    """Moves all singular values towards 1, by Newton-Schulz iterations.

    PyTorch's own Muon does this in bfloat16, which most CPUs lack.
    """
    is_tall = matrix.shape[0] > matrix.shape[1]
    wide: Tensor = (matrix.T if is_tall else matrix) / (matrix.square().sum().sqrt() + 1e-7)
    for _ in range(5):
        gram = wide @ wide.T
        wide = 3.4445 * wide + (2.0315 * gram @ gram - 4.775 * gram) @ wide
    return wide.T if is_tall else wide


class Muon:
    def __init__(self, matrices: Iterable[Tensor]) -> None:
        self.matrices = list(matrices)
        self.velocities = [torch.zeros_like(matrix) for matrix in self.matrices]

    @torch.no_grad()
    def step(self, rate: float, decay: float) -> None:
        for matrix, velocity in zip(self.matrices, self.velocities, strict=True):
            assert matrix.grad is not None
            velocity.lerp_(matrix.grad, 1 - MOMENTUM)
            direction = orthogonalised(matrix.grad.lerp(velocity, MOMENTUM))
            matrix.mul_(1 - rate * decay).sub_(direction, alpha=rate)
