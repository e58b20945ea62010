"""Positions that a teacher has labelled, in batches of one board size."""

import random
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from model import FLAGS, GLOBALS, Outputs

# The points of all the boards in a batch.
BATCH_POINTS = 4800
# The games of a round, by board size. Each round adds two other sizes.
GAMES = {9: 400, 13: 40, 19: 24}
OTHER_SIZES = [size for size in range(2, 19) if size not in GAMES]
OTHER_POINTS = 500_000

# The board size and the rows of each batch, in the order of training.
Round = list[tuple[int, Tensor]]


class Batch(NamedTuple):
    planes: Tensor
    globals_: Tensor
    # Its policy is shares, with -1 for an illegal move.
    labels: Outputs


class Teacher(NamedTuple):
    engine: Path
    network: Path
    brawling_percent: int = 0
    large_games: int = GAMES[19]
    # How often each position is shown, turned another way each time.
    passes: int = 1


def label(teacher: Teacher, size: int, games: int, seed: int) -> Tensor:
    """One row for each position."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "labels"
        options = [f"Network={teacher.network}", f"Size={size}", f"Seed={seed}", "Hash=1"]
        command = [str(teacher.engine.absolute()), "label", str(file), f"--games={games}"]
        command += [f"--brawling={teacher.brawling_percent}"]
        command += [f"--option={option}" for option in options]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return torch.from_numpy(np.fromfile(file, "<f4")).view(-1, sum(widths(size)))


def widths(size: int) -> list[int]:
    return [size * size, GLOBALS, size * size + 1, size * size, 3, 3]


def turned(size: int, rows: Tensor, symmetry: int) -> Tensor:
    """The same positions and labels, in one of the board's eight symmetries."""
    grid = torch.arange(size * size).view(size, size).rot90(symmetry)
    points = (grid if symmetry < 4 else grid.T).flatten()
    places = torch.arange(rows.shape[1])
    flags, globals_, policy, ownership, *rest = torch.split(places, widths(size))
    columns = [flags[points], globals_, policy[points], policy[-1:], ownership[points], *rest]
    return rows[:, torch.cat(columns)]


def round_of(teacher: Teacher, seed: int) -> Round:
    chance = random.Random(seed)
    generator = torch.Generator().manual_seed(seed)
    others = [OTHER_SIZES[(7 * seed + turn * 8) % len(OTHER_SIZES)] for turn in range(2)]
    games = GAMES | {19: teacher.large_games}
    games |= {size: min(OTHER_POINTS // size**4, 400) for size in others}
    labelled = {size: label(teacher, size, games[size], chance.getrandbits(60)) for size in games}
    passes = []
    for symmetry in range(teacher.passes):
        batches = []
        for size, rows in labelled.items():
            shuffled = turned(size, rows, symmetry)[torch.randperm(len(rows), generator=generator)]
            parts = max(len(rows) * size * size // BATCH_POINTS, 1)
            batches += [(size, part) for part in shuffled.tensor_split(parts)]
        chance.shuffle(batches)
        passes += batches
    return passes


def rounds_of(teacher: Teacher, seeds: range) -> Iterator[Round]:
    """The teacher labels each round while the caller learns the one before."""
    with ThreadPoolExecutor(1) as labeller:
        jobs = (labeller.submit(round_of, teacher, seed) for seed in seeds)
        job = next(jobs, None)
        while job:
            ready, job = job.result(), next(jobs, None)
            yield ready


def unpack(size: int, rows: Tensor) -> Batch:
    flags, globals_, *labels = torch.split(rows, widths(size), 1)
    bits = flags.int().view(-1, size, size, 1) >> torch.arange(FLAGS, dtype=torch.int32) & 1
    return Batch(bits.float().permute(0, 3, 1, 2), globals_, Outputs(*labels))
