"""--watch, through a pseudo-terminal. Each key makes it draw once, so no test waits for a time."""

import fcntl
import json
import os
import re
import select
import signal
import struct
import subprocess
import termios
from typing import NamedTuple

import pytest

WHITE = "5;255"
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"


class Screen(NamedTuple):
    inks: dict  # by the pixel's x and y
    status: str

    @property
    def generation(self):
        return int(self.status.split()[1].replace(",", ""))

    @property
    def live(self):
        return {place for place, ink in self.inks.items() if ink == WHITE}


class Terminal:
    def __init__(self, line, environment):
        self.near, self.far = os.openpty()
        self.resize(80, 21)
        self.settings, self.unread = termios.tcgetattr(self.far), b""
        self.process = subprocess.Popen(
            ["setsid", "--ctty", "life-hpc", "--watch", *line.split()],
            stdin=self.far,
            stdout=self.far,
            env={**os.environ, "COLORTERM": "", **environment},
        )

    def resize(self, columns, rows):
        fcntl.ioctl(self.near, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def read_until(self, end):
        while end not in self.unread:
            assert select.select([self.near], [], [], 60)[0], self.unread[-200:]
            self.unread += os.read(self.near, 1 << 16)
        text, self.unread = self.unread.split(end, 1)
        return text.decode()

    def screen(self):
        *rows, status = self.read_until(b"\x1b[J").split("\x1b[H")[-1].split("\r\n")
        inks = {}
        for y, row in enumerate(rows):
            x = 0
            for upper, lower, text in re.findall(
                r"\x1b\[38;(5;\d+|2;\d+;\d+;\d+);(?:48;([\d;]+)|49)m([^\x1b]*)", row
            ):
                for _ in text:
                    inks[x, 2 * y], inks[x, 2 * y + 1] = upper, lower
                    x += 1
        return Screen(inks, status)

    def press(self, key):
        os.write(self.near, key.encode())
        return self.screen()

    def pause(self):
        screen = self.press(" ")
        while "space run" not in screen.status:
            screen = self.screen()
        return screen

    def step(self):
        self.press("n")
        return self.screen()

    def quit(self, key="q"):
        os.write(self.near, key.encode())
        self.read_until(b"\x1b[?25h\x1b[?1049l")
        status = self.process.wait(60)
        assert termios.tcgetattr(self.far) == self.settings
        return status


@pytest.fixture
def watch():
    terminals = []

    def start(line, **environment):
        terminals.append(Terminal(line, environment))
        terminals[-1].first = terminals[-1].screen()
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.process.kill()
        terminal.process.wait()
        os.close(terminal.near)
        os.close(terminal.far)


def moved(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def test_it_pauses_steps_and_goes_on_at_another_speed(watch):
    terminal = watch("glider --json")
    paused = terminal.pause()
    steps = [terminal.step() for _ in range(4)]
    assert [screen.generation - paused.generation for screen in steps] == [1, 2, 3, 4]
    assert len(paused.live) == 5 and steps[-1].live == moved(paused.live, 1, 1)
    assert [terminal.press(key).status.split("+/- ")[1][0] for key in "+++-"] == list("2484")
    assert terminal.press(" ").generation == steps[-1].generation
    assert terminal.screen().generation == steps[-1].generation + 4
    last = terminal.pause()
    assert terminal.quit() == 0
    summary = json.loads(terminal.read_until(b"\n"))
    assert (summary["generation"], summary["stopped_by"]) == (last.generation, "quit")


def test_it_pans_zooms_and_fits(watch):
    terminal = watch("block")
    block = terminal.pause().live
    assert len(block) == 4
    for keys in ([RIGHT, DOWN, LEFT, UP], "ljhk", ["\x1bOC", "\x1b[1;2B", "\x1b[1;5D", "\x1bOA"]):
        seen = [terminal.press(key).live for key in keys]
        assert seen == [moved(block, -20, 0), moved(block, -20, -10), moved(block, 0, -10), block]
    assert [len(terminal.press(key).live) for key in "iioo"] == [16, 64, 16, 4]
    assert terminal.press(RIGHT).live != block
    assert terminal.press("f").live == block
    terminal.resize(40, 11)
    assert terminal.screen().live == moved(block, -20, -10)
    assert terminal.quit("\x03") == 128 + signal.SIGINT


@pytest.mark.parametrize("board", ["", "--size 5000"])
def test_it_follows_a_ship_also_when_zoomed_until_it_is_panned(watch, board):
    terminal = watch(f"glider --follow --fps 1000 --animate-every 7 {board}")
    for _ in range(40):
        live = terminal.screen().live
        assert len(live) == 5 and all(abs(x - 40) < 9 and abs(y - 20) < 6 for x, y in live)
    terminal.pause()
    terminal.press("i")
    assert {len(terminal.step().live) for _ in range(60)} == {20}
    terminal.press(UP)
    assert not [terminal.step() for _ in range(40)][-1].live
    assert len(terminal.press("f").live) == 5


def test_it_takes_colours_and_a_grid(watch):
    plain = watch("block --gens 0").first
    grid = watch("block --gens 0 --grid").first
    assert grid.live == plain.live
    assert grid.inks[0, 0] == grid.inks[1, 1] != grid.inks[0, 1] == grid.inks[1, 0]
    assert set(watch("block --gens 0 --colors white,red").first.inks.values()) == {"5;231", "5;196"}
    exact = watch("block --gens 0 --colors 010203,navy", COLORTERM="truecolor")
    assert set(exact.first.inks.values()) == {"2;1;2;3", "2;0;0;128"}
    assert exact.quit("x") == 0


def test_a_slow_rate_holds_the_run_back_but_not_the_keys(watch):
    terminal = watch("blinker --fps 0.01")
    assert not select.select([terminal.near], [], [], 0.2)[0]  # at the default rate, four frames
    assert terminal.press("i").generation == 0
    assert terminal.quit() == 0
