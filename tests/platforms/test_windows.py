"""The harness's promises on Windows, under Wine. WINDOWS_BUILD is Cargo's folder of programs."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

MOCK = r'"my bots\mock engine.exe" connect4'
ENDLESS = ["--engine", f"{MOCK} --delay 5", "--engine", MOCK, "--out", "out", "--games"]


def eventually(holds: Callable[[], object], pause: float = 0.05) -> None:
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)


def is_running(word: str) -> bool:
    return subprocess.run(["pgrep", "-f", word], capture_output=True).returncode == 0


def has_ended(word: str) -> bool:
    # If a Windows process is killed before Wine's loader has greeted the server, the loader waits
    # for ever on a pipe of its own. One that starts a program takes that program's name at once.
    stuck_loader = f"^[^ ]*/wine64 .*{word}"
    subprocess.run(["pkill", "-KILL", "--older", "10", "-f", stuck_loader], check=False)
    return not is_running(word)


class Windows(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ludus on ")))
        build, bots = Path(os.environ["WINDOWS_BUILD"]), self.folder / "my bots"
        self.programs = self.folder / "Program Files"
        for folder in bots, self.programs:
            folder.mkdir()
        for name in "ludus.exe", "ludus-connect4.exe":
            shutil.copy(build / name, self.programs)
        shutil.copy(build / "examples/mock-engine.exe", bots / "mock engine.exe")

    def start(self, *words: str) -> subprocess.Popen[str]:
        command = ["wine", str(self.programs / "ludus.exe"), *words]
        run = subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        self.enterContext(run)
        self.addCleanup(run.kill)
        return run

    def ludus(self, *words: str, status: int = 0) -> str:
        run = self.start(*words)
        said = run.communicate(timeout=120)[0]
        self.assertEqual(run.returncode, status, said)
        return said

    def games(self) -> list[dict[str, Any]]:
        file = self.folder / "out/games.jsonl"
        lines = file.read_text().split("\n")[:-1] if file.exists() else []
        return [json.loads(line) for line in lines]

    def play(self, game: str, *words: str) -> list[dict[str, Any]]:
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.ludus("match", game, "--out", "out", *words)
        return self.games()

    def test_our_engines_are_found_beside_the_harness(self) -> None:
        games = self.play("connect4", "--nodes", "200", "--games", "4", "--concurrency", "2")
        self.assertEqual([game["reason"] for game in games], ["rules"] * 4)

    def test_commands_have_spaces_and_backslashes_and_may_leave_out_exe(self) -> None:
        whole = "Z:" + str(self.folder / "my bots/mock engine").replace("/", "\\")
        engines = ["--engine", MOCK, "--engine", f'gtp:"{whole}" connect4 --name a\\b']
        games = self.play("connect4", *engines, "--games", "1")
        self.assertEqual((games[0]["reason"], games[0]["p2"]), ("rules", "a\\b"))
        said = self.ludus("match", "connect4", "--engine", "nobody.exe", status=1)
        self.assertIn("cannot run nobody.exe", said)

    def test_an_engine_that_fails_forfeits_in_time(self) -> None:
        for fault, reason, words in [
            ("silent", "time", "gave no"),
            ("flood", "time", "gave no"),
            ("endless-line", "crash", "wrote a line"),
            ("crash", "crash", "exited with status 3"),
            ("abort", "crash", "crashed with exception"),
        ]:
            engines = ["--engine", f"{MOCK} --fault {fault} --after 1", "--engine", MOCK]
            (game,) = self.play("connect4", *engines, "--movetime", "100", "--games", "1")
            self.assertEqual((game["result"], game["reason"]), ("p2win", reason), fault)
            self.assertIn(words, game["detail"])

    def test_a_bot_that_is_restarted_gets_the_end_of_its_input(self) -> None:
        mock = MOCK.replace("connect4", "amazons")
        engines = ["--engine", f"botzone:{mock} --botzone json", "--engine", f"gtp:{mock}"]
        (game,) = self.play("amazons", "-o", "Size=8", *engines, "--games", "1", "--max-moves", "9")
        self.assertEqual(game["reason"], "adjudication")

    def test_what_an_engine_starts_ends_with_it_or_with_the_harness(self) -> None:
        orphan = f"orphan{os.getpid()}"
        script = f'@start "" /b {MOCK} --fault no-handshake --name {orphan}\r\n@{MOCK} %*\r\n'
        (self.folder / "bot.bat").write_text(script)
        crashing = ["--engine", r"cmd /c .\bot.bat --fault crash --after 1", "--engine", MOCK]
        self.assertEqual(self.play("connect4", *crashing, "--games", "1")[0]["reason"], "crash")
        eventually(lambda: has_ended(orphan))
        lasting = ["--engine", r"cmd /c .\bot.bat --fault survives-eof --delay 50"]
        run = self.start("match", "connect4", *lasting, "--engine", MOCK, "--games", "9999")
        eventually(lambda: list(self.folder.glob("ludus-events/*/live.json")))
        eventually(lambda: is_running(orphan))
        run.kill()
        eventually(lambda: has_ended(orphan) and has_ended("survives-eof --delay 50$"))

    def test_an_engine_that_is_still_starting_ends_with_the_harness(self) -> None:
        name = f"starting{os.getpid()}"
        engines = ["--engine", f"{MOCK} --name {name}", "--engine", MOCK]
        for _ in range(3):
            run = self.start("match", "connect4", *engines, "--games", "9999")
            # The harness's own command line has the name too, but not at its end.
            eventually(lambda: is_running(f"{name}$"), pause=0)
            run.kill()
            eventually(lambda: has_ended(name))

    def test_one_runner_has_a_folder_and_resumes_after_ctrl_c(self) -> None:
        run = self.start("match", "connect4", *ENDLESS, "2000")
        eventually(self.games)
        said = self.ludus("match", "connect4", *ENDLESS, "2000", status=1)
        self.assertIn("another run is using out", said)
        self.assertIn("Elo", self.ludus("report", "out"))
        self.ludus("event", "out", "overrule", str(self.games()[0]["id"]), "draw", "--why", "test")
        run.send_signal(signal.SIGINT)
        self.assertIn("Interrupted", run.communicate(timeout=60)[0])
        self.assertEqual(run.returncode, 130)

        played = len(self.games())
        with (self.folder / "out/games.jsonl").open("a") as file:
            file.write('{"torn')
        self.start("match", "connect4", *ENDLESS, "2000")
        eventually(lambda: len(self.games()) > played + 2)
        games = self.games()
        self.assertEqual(len({game["id"] for game in games}), len(games))
        self.assertEqual({game["reason"] for game in games}, {"rules"})


if __name__ == "__main__":
    unittest.main()
