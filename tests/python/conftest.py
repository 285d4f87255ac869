import json
import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs life-hpc, and gives its JSON summary if it prints one."""

    def run(line):
        done = subprocess.run(["life-hpc", *line.split()], capture_output=True, check=True)
        return json.loads(done.stdout) if "--json" in line else None

    return run


@pytest.fixture
def script():
    """Runs Python code in a process of its own, which must end well, and gives what it prints."""

    def run(code):
        done = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(code)], capture_output=True, text=True, timeout=120
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


@pytest.fixture
def naive():
    """Life cell by cell, on the last two axes."""

    def advance(cells, gens, birth=(3,), survival=(2, 3), boundary="torus"):
        height, width = cells.shape[-2:]
        for _ in range(gens):
            padded = np.pad(
                cells,
                [(0, 0)] * (cells.ndim - 2) + [(1, 1)] * 2,
                "wrap" if boundary == "torus" else "constant",
            )
            near = sum(padded[..., y : y + height, x : x + width] for y in range(3) for x in range(3)) - cells
            cells = np.where(cells, np.isin(near, survival), np.isin(near, birth)).astype(np.uint8)
        return cells

    return advance


@pytest.fixture
def random():
    """A fixed sequence, or another for each value of LIFE_HPC_SEED."""
    seed = int(os.environ.get("LIFE_HPC_SEED", 0))
    print(f"To repeat this test: scripts/test --python --seed {seed}")
    return np.random.default_rng(seed + 1)


@pytest.fixture
def board():
    return np.random.default_rng(1).integers(0, 2, (70, 131), np.uint8)
