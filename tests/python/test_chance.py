"""Chance, sweeps over rules, stacks, and indexing with arrays."""

import csv
import pickle
from pathlib import Path

import life_hpc as life
import numpy as np
import pytest

DRAWS = {"synchrony": 0.9, "chance": {"B2": 0.02, "S2": 0.985}, "noise": 1e-4}
OPTIONS = "--synchrony 0.9 --chance B2=0.02,S2=0.985 --noise 1e-4"


def test_every_way_to_start_draws_as_the_command_does(command):
    digest = command(f"--size 100x70 --gens 50 --seed 7 {OPTIONS} --json")["digest"]
    command("--size 100x70 --seed 7 -o soup.rle")
    first = life.soup((100, 70), seed=7, **DRAWS)
    starts = [
        first.copy(),
        life.Simulation(first),
        life.Simulation(first.to_numpy(), seed=7, **DRAWS),
        life.load("soup.rle", seed=7, **DRAWS),
    ]
    for sim in starts:
        sim.advance(20)
        sim = pickle.loads(pickle.dumps(sim))
        sim.stats(30, columns="births")
        assert sim.digest == digest
        assert (sim.synchrony, sim.chance, sim.noise, sim.seed) == (0.9, "B2=0.02,S2=0.985", 1e-4, 7)
    assert life.Simulation(life.evolve(first, 50)).digest == digest
    assert "synchrony 0.9, chance B2=0.02,S2=0.985, noise 0.0001, seed 7" in repr(first)
    assert life.Simulation(first, synchrony=1, chance="none", noise=0).seed is None


def test_each_board_of_a_stack_has_a_seed_of_its_own():
    later = life.evolve(life.soups(5, (40, 30), 0.3, seed=11), 20, seed=11, **DRAWS)
    for number, cells in enumerate(later):
        sim = life.soup((40, 30), 0.3, seed=11 + number, **DRAWS)
        sim.advance(20)
        assert np.array_equal(cells, sim)


def test_evolve_goes_on_from_a_generation():
    sim = life.soup(40, seed=11, **DRAWS)
    cells = sim.to_numpy()
    for generation in range(0, 9, 3):
        cells = life.evolve(cells, 3, every=2, generation=generation, seed=11, **DRAWS)[-1]
    sim.advance(4)
    assert np.array_equal(life.evolve(sim, 5), cells)
    sim.advance(5)
    assert np.array_equal(sim, cells)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: life.soup(9, synchrony=1.5), "synchrony= must be from 0 to 1, not 1.5"),
        (lambda: life.soup(9, noise=float("nan")), "noise= must be from 0 to 1"),
        (lambda: life.soup(9, chance={"B3": -1}), "chance= needs a number from 0 to 1 for B3"),
        (lambda: life.load("xq4_153", noise=0.1), "noise= needs a finite board"),
        (lambda: life.soup(9, noise=0.1).until_stable(), "cannot go with noise="),
        (lambda: life.Simulation([[1]], seed=3), "seed= needs synchrony="),
        (lambda: life.identify(life.soup(9, noise=0.1)), "the rule alone"),
        (lambda: life.sweep(9, noise=[0, 2]), "noise= must be from 0 to 1"),
        (lambda: life.sweep(9, noise=[]), "empty"),
        (lambda: life.sweep(9, rule="Life", rules="all"), "exclude each other"),
        (lambda: life.sweep(9, rules=[2**18]), "rules must be from 0 to 262143"),
        (lambda: life.soups(3, 9, seed=2**64 - 2), "would pass 2"),
        (lambda: life.soups(3, 9, density=2), "between 0 and 1"),
        (lambda: life.soups(3, -1), "each side must be"),
        (lambda: life.evolve([[1]], 5, every=0), "every must be from 1"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_sweeps_have_the_commands_columns(command):
    options = "--size 12 --gens 9 --seeds 1:2 --rules 6152:6154 --synchrony 0.5,1"
    options += " --chance B2=0.1,S1=0.2 --noise 0,0.1"
    command(f"sweep {options} --columns damage,activity -o runs.csv --stats means.csv --census objects.csv")
    keywords = {
        "gens": 9,
        "seeds": [1, 2],
        "synchrony": [0.5, 1],
        "chance": "B2=0.1,S1=0.2",
        "noise": [0, 0.1],
    }
    Path("rules.txt").write_text("Life\n6153\nB13/S23\n")
    tables = {
        "runs.csv": life.sweep(12, rules=Path("rules.txt"), columns=["damage", "activity"], **keywords),
        "means.csv": life.sweep_stats(12, rules=range(6152, 6155), **keywords),
        "objects.csv": life.sweep_census(12, rules=["Life", "6153", np.int32(6154)], **keywords),
    }
    for name, table in tables.items():
        with open(name) as file:
            header, *rows = csv.reader(file)
        assert list(table) == header
        for ours, theirs in zip(table.values(), zip(*rows, strict=True), strict=True):
            is_text = ours.dtype.kind == "U"
            np.testing.assert_array_equal(
                ours, theirs if is_text else [float(one or "nan") for one in theirs]
            )


def test_soups_are_those_of_successive_seeds():
    stack = life.soups(20_000, (67, 9), 0.3, seed=5)
    assert (stack.shape, stack.dtype) == ((20_000, 9, 67), np.uint8)
    for number in (0, 1, 1738, 19_999):
        assert np.array_equal(stack[number], life.soup((67, 9), 0.3, 5 + number))
    assert life.soups(0, 4).shape == (0, 4, 4)


@pytest.mark.parametrize("boards", [(), (0,), (3,), (2000,)])
def test_every_gives_a_time_axis(boards, random, naive):
    cells = random.integers(0, 2, (*boards, 7, 9), np.uint8)
    expected = np.stack([naive(cells, gens) for gens in (0, 4, 8, 10)], axis=-3)
    assert np.array_equal(life.evolve(cells, 10, every=4), expected)
    assert np.array_equal(life.evolve(cells, 8, every=4), expected[..., :3, :, :])
    assert np.array_equal(life.evolve(cells, 0, every=4), expected[..., :1, :, :])


def test_out_takes_the_result_in_any_type_and_order(random, naive):
    cells = random.integers(0, 2, (600, 7, 9), np.uint8)
    expected = naive(cells, 3)
    for out in (
        np.full_like(cells, 7),
        np.zeros(cells.shape, bool),
        np.zeros(cells.shape, np.float32, "F"),
        cells,
    ):
        assert life.evolve(cells, 3, out=out) is out
        assert np.array_equal(out, expected)


@pytest.mark.parametrize("kind", [np.uint8, np.int8, bool, np.float32])
@pytest.mark.parametrize("shape", [(3, 5, 9), (1500, 5, 3), (700, 3, 70)])
def test_any_input_is_read_and_left_as_it_was(kind, shape, random, naive):
    first = random.integers(0, 2, shape, np.uint8)
    cells = first.astype(kind)
    cells.flags.writeable = False
    assert np.array_equal(life.evolve(cells, 0), first)
    assert np.array_equal(life.evolve(cells, 2), naive(first, 2))
    assert np.array_equal(life.evolve(cells, 2, every=2), np.stack([first, naive(first, 2)], 1))
    assert np.array_equal(cells, first)


def test_a_refused_call_leaves_out_as_it_was():
    out = np.full((4, 4), 7, np.uint8)
    for keywords in ({"every": 2}, {"noise": 3}, {"boundary": "open"}):
        with pytest.raises(ValueError, match=r"shape|noise|boundary"):
            life.evolve(np.eye(4), 3, out=out, **keywords)
    with pytest.raises(ValueError, match="0 or 1"):
        life.evolve(2 * np.eye(4), 3, out=out)
    assert (out == 7).all()


def test_arrays_as_indices_do_what_they_do_in_numpy(board, random):
    ys, xs = random.integers(-70, 70, 300), random.integers(-131, 131, 300)
    keys = [
        random.random(board.shape) < 0.3,
        np.zeros(board.shape, bool),
        (..., random.random(board.shape) < 0.3),
        (ys, xs),
        (ys.tolist(), xs.astype(np.int16)),
        (ys.reshape(30, 10), xs[:10]),
        np.ix_([3, 1, 3], [130, 0]),
        (ys, 5),
        (-1, xs),
        [4, 2],
        (ys[:6].reshape(2, 3), slice(None, 40, -7)),
        (slice(3, 9), xs[:6].reshape(2, 3)),
        (..., random.random(131) < 0.5),
        random.random(70) < 0.5,
        ([], []),
    ]
    sim = life.Simulation(board)
    for key in keys:
        np.testing.assert_array_equal(sim[key], board[key], strict=True)
        for value in (1, random.integers(0, 2, board[key].shape)):
            sim[key] = board[key] = value
            assert np.array_equal(sim, board)


def test_a_mask_of_many_strips_keeps_its_order(random):
    sim = life.soup((3000, 3001))
    cells, mask = sim.to_numpy(), random.random(sim.shape) < 0.01
    sim[mask] = cells[mask] = random.integers(0, 2, mask.sum())
    assert np.array_equal(sim, cells)
    assert np.array_equal(sim[~mask], cells[~mask])


def test_arrays_index_the_open_plane_by_coordinates():
    sim = life.load("xs4_33")
    sim[[-(10**9), 10**9], [5, -5]] = 1
    assert sim[[-(10**9), 10**9, -1, 7], [5, -5, -1, 7]].tolist() == [1, 1, 1, 0]
    glider = life.load("xq4_153")
    glider[glider.to_numpy() == 1] = 0
    assert glider.population == 0


def test_a_bad_index_or_value_changes_nothing(board):
    sim = life.Simulation(board)
    for key, value, error in [
        (([0, 70], [0, 0]), 1, IndexError),
        (([0, 1], [0, 1, 2]), 1, IndexError),
        (np.ones((70, 130), bool), 1, IndexError),
        (([0.5], [1]), 1, TypeError),
        (([0, 1], [0, 1]), [1, 2], ValueError),
        (board == 0, [1, 1], ValueError),
    ]:
        with pytest.raises(error):
            sim[key] = value
    assert np.array_equal(sim, board)
