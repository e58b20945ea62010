"""Trains ludus-go's network on positions that a teacher network labels."""

import argparse
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from dataset import GAMES, Batch, Teacher, rounds_of, unpack
from model import Model, Outputs
from muon import Muon

MUON_RATE = 0.007
ADAM_RATE = 0.002
DECAY = 0.02
WARM_UP_STEPS = 100
# The weight of each part of the loss.
WEIGHTS = {"policy": 1.0, "soft policy": 1.5, "ownership": 5.0, "outcome": 1.5, "scores": 3.0}


def divergence(logits: Tensor, shares: Tensor) -> Tensor:
    return functional.kl_div(logits.log_softmax(1), shares, reduction="batchmean")


def losses(outputs: Outputs, labels: Outputs, size: int) -> Tensor:
    """In the order of WEIGHTS. Each is zero for a perfect pupil."""
    logits = outputs.policy.masked_fill(labels.policy < 0, -100.0)
    policy = labels.policy.clamp(min=0)
    # A flatter policy says more of the moves that only a search will try.
    soft = functional.normalize(policy.sqrt(), p=1, dim=1)
    owned = (2 * labels.ownership).sigmoid()
    ownership = functional.binary_cross_entropy_with_logits(2 * outputs.ownership, owned)
    floor = functional.binary_cross_entropy_with_logits(2 * labels.ownership, owned)
    scores = functional.smooth_l1_loss(outputs.scores, labels.scores, beta=size / 40)
    return torch.stack(
        [
            divergence(logits, policy),
            divergence(logits / 2, soft),
            ownership - floor,
            divergence(outputs.outcome, labels.outcome.softmax(1)),
            scores * 9 / max(size, 9),
        ]
    )


class TrainingRun:
    """A model and its optimisers, with the rounds that they have done."""

    def __init__(self, threads: int = 1) -> None:
        self.pool = ThreadPoolExecutor(threads, initializer=prepare_thread)
        torch.manual_seed(0)
        self.model = Model()
        parameters = list(self.model.parameters())
        self.muon = Muon(it for it in parameters if is_matrix(it))
        others = [it for it in parameters if not is_matrix(it)]
        self.adam = torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)
        self.rounds = 0

    def study(self, batch: Batch) -> tuple[Tensor, tuple[Tensor, ...]]:
        """The parts of the loss, and the gradient of each parameter."""
        outputs = self.model(batch.planes, batch.globals_)
        parts = losses(outputs, batch.labels, batch.planes.shape[-1])
        loss = parts @ torch.tensor(list(WEIGHTS.values()))
        return parts.detach(), torch.autograd.grad(loss, list(self.model.parameters()))

    def learn(self, batches: list[Batch], pace: float) -> tuple[Tensor, ...]:
        """One step on the mean gradient. Gives the parts of each batch's loss."""
        parts, gradients = zip(*self.pool.map(self.study, batches), strict=True)
        for parameter, *shares in zip(self.model.parameters(), *gradients, strict=True):
            parameter.grad = torch.stack(shares).mean(0)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 5.0)
        self.muon.step(pace * MUON_RATE, DECAY)
        self.adam.param_groups[0]["lr"] = pace * ADAM_RATE
        self.adam.step()
        return parts

    def save(self, path: Path) -> None:
        state = (self.rounds, self.model.state_dict(), self.adam.state_dict(), self.muon.velocities)
        torch.save((1, *state), path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)

    def load(self, path: Path) -> None:
        version, self.rounds, weights, adam, self.muon.velocities = torch.load(path)
        if version != 1:
            sys.exit(f"error: {path} has format {version}, and only 1 is known")
        self.model.load_state_dict(weights)
        self.adam.load_state_dict(adam)


def is_matrix(parameter: Tensor) -> bool:
    return parameter.dim() == 2 and min(parameter.shape) >= 16


def prepare_thread() -> None:
    # A batch is too small to share, so each thread takes its own.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def train(plan: argparse.Namespace) -> None:
    folder, rounds = plan.folder, plan.rounds
    folder.mkdir(parents=True, exist_ok=True)
    run, state = TrainingRun(plan.threads), folder / "state.pt"
    if state.exists():
        run.load(state)
    elif plan.start:
        run.model.read(plan.start)
    seeds = range(plan.seed * 1000 + run.rounds, plan.seed * 1000 + rounds)
    teacher = Teacher(plan.engine, plan.teacher, plan.brawling, plan.large_games, plan.passes)
    for batches in rounds_of(teacher, seeds):
        started = time.monotonic()
        by_size: dict[int, list[Tensor]] = {9: [], 19: []}
        for done in range(0, len(batches), plan.threads):
            # The rate falls in a straight line, to nothing at the end of the last round.
            pace = plan.pace * (1 - (run.rounds + done / len(batches)) / rounds)
            if run.rounds == 0:
                pace *= min((done / plan.threads + 1) / WARM_UP_STEPS, 1)
            step = [unpack(size, rows) for size, rows in batches[done : done + plan.threads]]
            for batch, part in zip(step, run.learn(step, pace), strict=True):
                by_size.get(batch.planes.shape[-1], []).append(part)
        run.rounds += 1
        run.model.write(folder / "network.bin.gz")
        run.save(state)
        print(f"round {run.rounds}: {len(batches)} batches, {time.monotonic() - started:.0f} s")
        for size, parts in by_size.items():
            means = zip(WEIGHTS, torch.stack(parts).mean(0), strict=True)
            print(f"  {size}x{size}:", *(f"{name} {mean:.4f}" for name, mean in means), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="gets network.bin.gz, and the state to go on from"
    )
    parser.add_argument("--teacher", type=Path, required=True, help="a KataGo network")
    parser.add_argument("--rounds", type=int, required=True, help="the last round")
    parser.add_argument("--start", type=Path, help="a network of this trainer's to improve")
    parser.add_argument("--seed", type=int, default=0, help="chooses the games")
    parser.add_argument("--pace", type=float, default=1.0, help="scales the learning rate")
    parser.add_argument("--brawling", type=int, default=0, help="the percentage of close fights")
    parser.add_argument("--large-games", type=int, default=GAMES[19], help="a round's on 19x19")
    parser.add_argument(
        "--passes", type=int, choices=range(1, 9), default=1, help="the uses of each position"
    )
    parser.add_argument("--engine", type=Path, default=Path("target/release/ludus-go"))
    parser.add_argument("--threads", type=int, default=1, help="the batches of one step")
    arguments = parser.parse_args()
    if min(arguments.threads, arguments.large_games) < 1:
        parser.error("--threads and --large-games must be at least 1")
    if not 0 < arguments.pace <= 1:
        parser.error("--pace must be above 0 and at most 1")
    prepare_thread()
    try:
        train(arguments)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
