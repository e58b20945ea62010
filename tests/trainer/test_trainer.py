"""The trainer and the release build of ludus-go, on a few small games."""

import argparse
import contextlib
import gzip
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import torch

import dataset
import train
from model import Model

ENGINE = Path("target/release/ludus-go")
BUILT_IN = Path("bots/go/network.bin.gz")
TEACHER = dataset.Teacher(ENGINE, BUILT_IN)


class Trainer(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_the_model_computes_what_the_engine_does(self):
        model = Model()
        model.read(BUILT_IN)
        for size in (4, 9):
            batch = dataset.unpack(size, dataset.label(TEACHER, size, 2, seed=1))
            parts = train.losses(model(batch.planes, batch.globals_), batch.labels, size)
            self.assertLess(parts.abs().max(), 1e-3)

    def test_most_moves_of_a_brawl_touch_the_last_two_and_most_others_do_not(self):
        def contacts(percent):
            rows = dataset.label(TEACHER._replace(brawling_percent=percent), 13, 3, seed=1)
            last, *earlier = dataset.unpack(13, rows).planes[:, 9:12].flatten(2).unbind(1)
            points = torch.cartesian_prod(torch.arange(13.0), torch.arange(13.0))
            touching = (torch.cdist(points, points, p=1) == 1).float()
            return (last @ touching * sum(earlier)).any(1).float().mean()

        self.assertLess(contacts(0), 0.5)
        self.assertGreater(contacts(100), 0.6)

    def test_a_turned_position_keeps_each_label_with_its_point(self):
        def points(rows):
            batch = dataset.unpack(5, rows)
            labels = [batch.labels.policy[:, None, :-1], batch.labels.ownership[:, None]]
            return torch.cat([batch.planes.flatten(2), *labels], 1).transpose(0, 2).flatten(1)

        rows = dataset.label(TEACHER, 5, 1, seed=1)
        images = [dataset.turned(5, rows, symmetry) for symmetry in range(8)]
        self.assertTrue(images[0].equal(rows))
        self.assertEqual(len(torch.stack(images).unique(dim=0)), 8)
        for image in images:
            self.assertTrue(points(image).unique(dim=0).equal(points(rows).unique(dim=0)))
            self.assertTrue(dataset.unpack(5, image).globals_.equal(rows[:, 25:44]))

    def test_each_pass_shows_every_position_of_the_round(self):
        rows = {size: torch.rand(3, sum(dataset.widths(size))) for size in range(2, 20)}
        with mock.patch("dataset.label", side_effect=lambda _, size, *rest: rows[size]) as label:
            batches = dataset.round_of(TEACHER._replace(large_games=5, passes=3), seed=1)
        self.assertIn((19, 5), [call.args[1:3] for call in label.call_args_list])
        shown = torch.cat([part for size, part in batches if size == 19])
        self.assertEqual((len(shown), len(shown.unique(dim=0))), (9, 9))

    def test_an_engine_in_the_working_folder_is_found(self):
        teacher = dataset.Teacher(Path("./ludus-go"), BUILT_IN.absolute())
        with contextlib.chdir(ENGINE.parent):
            self.assertGreater(len(dataset.label(teacher, 4, 1, seed=1)), 0)

    def test_the_state_that_version_0_1_0_saved_is_loaded(self):
        stored = Path("tests/cases/engines-0.1.0/go-trainer-state.pt.gz").read_bytes()
        (self.folder / "state.pt").write_bytes(gzip.decompress(stored))
        run = train.TrainingRun()
        run.load(self.folder / "state.pt")
        self.assertEqual(run.rounds, 3)
        # Each tensor was filled with one number, so that the file is small.
        for index, parameter in enumerate(run.model.parameters()):
            self.assertTrue((parameter == index / 1024).all())
        self.assertTrue(all((it == 0.25).all() for it in run.muon.velocities) and run.adam.state)

    def test_an_interrupted_run_ends_as_a_whole_one_does_and_has_learned(self):
        def run(name):
            plan = {"engine": ENGINE, "teacher": BUILT_IN, "rounds": 2, "start": None, "seed": 0}
            plan |= {"pace": 1.0, "brawling": 0, "large_games": 1, "passes": 1}
            train.train(argparse.Namespace(folder=self.folder / name, threads=2, **plan))
            return self.folder / name / "network.bin.gz"

        rows = {size: dataset.label(TEACHER, size, 1, seed=2) for size in (9, 19)}
        batches = [(9, rows[9][:30])] * 30 + [(19, rows[19][:2])]
        answers = [batches] * 3 + [KeyboardInterrupt, batches]
        with mock.patch("dataset.round_of", side_effect=answers):
            whole = run("whole")
            self.assertRaises(KeyboardInterrupt, run, "parts")
            self.assertEqual(run("parts").read_bytes(), whole.read_bytes())
        model, batch = train.TrainingRun().model, dataset.unpack(*batches[0])
        before = train.losses(model(batch.planes, batch.globals_), batch.labels, 9)
        model.read(whole)
        after = train.losses(model(batch.planes, batch.globals_), batch.labels, 9)
        self.assertTrue(after[0] < before[0] and after.sum() < before.sum(), (before, after))
