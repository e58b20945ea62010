"""The network that is trained, and its file in KataGo's format version 8."""

import gzip
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

FLAGS = 22
GLOBALS = 19
CHANNELS = 64
POOLED = 16
HEAD = 32
HIDDEN = 64
POOLING_BLOCKS = (False, False, True, False, True, False)
# It comes before binary weights.
MARK = b"@BIN@"

Words = Iterator[object]


class Outputs(NamedTuple):
    """For the side to move, before any squashing."""

    policy: Tensor
    ownership: Tensor
    outcome: Tensor
    scores: Tensor


class Convolution(nn.Module):
    """Its weights are a matrix, as Muon wants them."""

    def __init__(self, width: int, inputs: int, outputs: int, gain: float = 1.4) -> None:
        super().__init__()
        self.shape = (outputs, width, width, inputs)
        fan_in = width * width * inputs
        self.weight = nn.Parameter(torch.randn(outputs, fan_in) * gain / fan_in**0.5)

    def forward(self, planes: Tensor) -> Tensor:
        kernel = self.weight.view(self.shape).permute(0, 3, 1, 2)
        return torch.conv2d(planes, kernel, padding=self.shape[1] // 2)

    def words(self, rows: slice = slice(None)) -> Words:
        kernel = self.weight.view(self.shape)[rows].permute(1, 2, 3, 0)
        yield from ("conv", *kernel.shape, 1, 1, kernel)


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, gain: float = 0.5) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(outputs, inputs) * gain / inputs**0.5)

    def forward(self, numbers: Tensor) -> Tensor:
        return numbers @ self.weight.T

    def words(self) -> Words:
        yield from ("matmul", *self.weight.T.shape, self.weight.T)


class BiasedDense(Dense):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, numbers: Tensor) -> Tensor:
        return super().forward(numbers) + self.bias

    def words(self) -> Words:
        yield from (*super().words(), "bias", len(self.bias), self.bias)


class Activation(nn.Module):
    """A bias and a ReLU. Batches of one board size would mislead a batch normalisation."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(channels))

    def forward(self, planes: Tensor) -> Tensor:
        return (planes + self.bias[:, None, None]).relu_()

    def words(self) -> Words:
        means, variances = torch.zeros_like(self.bias), torch.ones_like(self.bias)
        yield from ("norm", len(self.bias), "1e-20", 0, 1, means, variances, self.bias, "relu")


def width_offset(planes: Tensor) -> float:
    return (planes.shape[-1] - 14) / 10


class Pooling(nn.Module):
    """A convolution whose last channels are pooled over the board, to bias the others."""

    def __init__(self, width: int, kept: int) -> None:
        super().__init__()
        self.kept = kept
        self.convolution = Convolution(width, CHANNELS, kept + POOLED)
        self.activation = Activation(POOLED)
        self.to_bias = Dense(3 * POOLED, kept)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        kept, rest = self.convolution(planes).split([self.kept, POOLED], 1)
        rest = self.activation(rest).flatten(2)
        mean = rest.mean(2)
        pooled = torch.cat([mean, mean * width_offset(planes), rest.max(2).values], 1)
        return kept + self.to_bias(pooled)[:, :, None, None], pooled

    def words(self) -> Words:
        yield from self.convolution.words(slice(self.kept))
        yield from self.convolution.words(slice(self.kept, None))
        yield from (*self.activation.words(), *self.to_bias.words())


class Block(nn.Module):
    def __init__(self, pools: bool) -> None:
        super().__init__()
        self.pools = pools
        middle = CHANNELS - POOLED if pools else CHANNELS
        self.before = Activation(CHANNELS)
        self.first = Pooling(3, middle) if pools else Convolution(3, CHANNELS, middle)
        self.between = Activation(middle)
        self.last = Convolution(3, middle, CHANNELS, gain=0.2)

    def forward(self, trunk: Tensor) -> Tensor:
        branch = self.first(self.before(trunk))
        change: Tensor = self.last(self.between(branch[0] if self.pools else branch))
        return trunk + change

    def words(self) -> Words:
        yield from ("gpool_block" if self.pools else "ordinary_block", "block")
        for layer in (self.before, self.first, self.between, self.last):
            yield from layer.words()


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = Convolution(3, FLAGS, CHANNELS, gain=2.0)
        self.from_globals = Dense(GLOBALS, CHANNELS)
        self.blocks = [Block(pools) for pools in POOLING_BLOCKS]
        self.trunk = nn.Sequential(*self.blocks)
        self.tip = Activation(CHANNELS)
        self.policy_first = Pooling(1, HEAD)
        self.policy_activation = Activation(HEAD)
        self.policy_points = Convolution(1, HEAD, 1, gain=0.5)
        self.policy_pass = Dense(3 * POOLED, 1)
        self.value_first = Convolution(1, CHANNELS, HEAD)
        self.value_activation = Activation(HEAD)
        self.value_hidden = BiasedDense(3 * HEAD, HIDDEN)
        self.outcome = BiasedDense(HIDDEN, 3)
        self.scores = BiasedDense(HIDDEN, 4)
        self.ownership = Convolution(1, HEAD, 1, gain=0.5)

    def forward(self, planes: Tensor, globals_: Tensor) -> Outputs:
        trunk = self.stem(planes) + self.from_globals(globals_)[:, :, None, None]
        trunk = self.tip(self.trunk(trunk))
        policy, pooled = self.policy_first(trunk)
        points = self.policy_points(self.policy_activation(policy)).flatten(1)
        value = self.value_activation(self.value_first(trunk))
        mean, offset = value.mean((2, 3)), width_offset(planes)
        summary = torch.cat([mean, mean * offset, mean * (offset**2 - 0.1)], 1)
        hidden = self.value_hidden(summary).relu()
        return Outputs(
            torch.cat([points, self.policy_pass(pooled)], 1),
            self.ownership(value).flatten(1),
            self.outcome(hidden),
            self.scores(hidden)[:, :3],
        )

    def words(self) -> Words:
        regular = CHANNELS - POOLED
        yield from (f"ludus-b{len(self.blocks)}c{CHANNELS}", 8, FLAGS, GLOBALS)
        yield from ("trunk", len(self.blocks), CHANNELS, CHANNELS, regular, POOLED, POOLED)
        yield from (*self.stem.words(), *self.from_globals.words())
        for block in self.blocks:
            yield from block.words()
        yield from self.tip.words()
        yield from ("policy", *self.policy_first.words(), *self.policy_activation.words())
        yield from (*self.policy_points.words(), *self.policy_pass.words())
        yield from ("value", *self.value_first.words(), *self.value_activation.words())
        yield from (*self.value_hidden.words(), "relu", *self.outcome.words())
        yield from (*self.scores.words(), *self.ownership.words())

    def write(self, path: Path) -> None:
        parts = [
            MARK + packed(word) if isinstance(word, Tensor) else str(word).encode()
            for word in self.words()
        ]
        path.write_bytes(gzip.compress(b"\n".join([*parts, b""]), mtime=0))

    @torch.no_grad()
    def read(self, path: Path) -> None:
        """Takes the weights of a file that `write` made."""
        file = io.BytesIO(gzip.decompress(path.read_bytes()))
        for word in self.words():
            if isinstance(word, Tensor):
                weights = bytearray(file.read(len(MARK) + 4 * word.numel() + 1)[len(MARK) : -1])
                word.copy_(torch.frombuffer(weights, dtype=torch.float32).view(word.shape))
            elif file.readline() != f"{word}\n".encode():
                raise OSError(f"{path} is not a network of this trainer's shape")


def packed(weights: Tensor) -> bytes:
    """Floats with the precision of 16 bits, whose zero bits compress away."""
    return weights.detach().half().float().numpy().astype("<f4").tobytes()
