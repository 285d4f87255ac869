"""Arrays in and out, and indexing."""

import life_hpc as life
import numpy as np
import pytest


def test_any_array_of_0_and_1_goes_in(board):
    read_only = board.copy()
    read_only.flags.writeable = False
    forms = [board.astype(kind, order=order) for kind in [*"?bBhiqQefdgDO", ">i4"] for order in "CF"]
    forms += [read_only, board.tolist(), np.repeat(board, 3, 1)[:, ::3], board[::-1, ::-1].copy()[::-1, ::-1]]
    forms += [np.where(board, 1.0, -0.0), memoryview(board), np.ma.array(board), life.Simulation(board)]
    for form in forms:
        cells = life.Simulation(form).to_numpy()
        assert cells.dtype == np.uint8
        assert np.array_equal(cells, board)
        assert np.array_equal(life.evolve(form, 0), board)
    assert np.array_equal(
        life.Simulation(board).to_numpy(packed=True), np.packbits(board, axis=1, bitorder="little")
    )


@pytest.mark.parametrize("shape", [(1, 1), (3, 100_003), (100_003, 3), (6001, 6003)])
def test_arrays_of_many_blocks(shape, random):
    cells = random.integers(0, 2, shape, np.uint8).astype(np.float32)
    for form in (cells, cells.T):
        assert np.array_equal(life.Simulation(form, threads=3).to_numpy(), form)
    cells[-1, -1] = 0.5
    with pytest.raises(ValueError, match=rf"not 0.5 at \[{shape[0] - 1}, {shape[1] - 1}\]"):
        life.Simulation(cells)


@pytest.mark.parametrize(
    ("cells", "error", "words"),
    [
        ([[0, 2]], ValueError, r"not 2 at \[0, 1\]"),
        (np.array([[0], [256]], np.uint16), ValueError, "not 256"),
        (np.array([[1, -1]], np.int8), ValueError, "not -1"),
        ([[np.nan]], ValueError, "not nan"),
        ([[1j]], ValueError, "not 1j"),
        ([[0, None]], ValueError, "not None"),
        ([[0, 1], [1]], ValueError, "not a rectangle"),
        ([0, 1], ValueError, r"shape \(2,\)"),
        (np.zeros((2, 2, 2, 2)), ValueError, r"shape \(2, 2, 2, 2\)"),
        (np.zeros((0, 3)), ValueError, "3x0"),
        (np.ma.masked_equal([[0, 1]], 1), ValueError, "masked"),
        ([["0", "1"]], TypeError, "<U1"),
        ("glider.rle", TypeError, "life_hpc.load"),
        (None, TypeError, "NoneType"),
    ],
)
def test_anything_else_is_named(cells, error, words):
    for take in (life.Simulation, lambda array: life.evolve(array, 1)):
        with pytest.raises(error, match=words):
            take(cells)


def test_windows_read_and_write_as_in_numpy(board, naive, random):
    sim = life.Simulation(board)

    def index(length):
        if random.random() < 0.3:
            return random.integers(-length, length)
        ends = [
            None if random.random() < 0.2 else int(random.integers(-length - 9, length + 9)) for _ in "ab"
        ]
        return slice(*ends, random.choice([None, None, 1, -1, 3, -2]))

    for turn in range(300):
        key = (index(70), index(131)) if turn % 10 else [index(70), ..., (..., 5), ()][turn // 10 % 4]
        assert np.array_equal(sim[key], board[key]), key
        value = random.integers(0, 2, np.shape(board[key])) if turn % 3 else turn % 2
        sim[key] = board[key] = value
        sim.advance(turn % 4)
        board = naive(board, turn % 4)
        assert np.array_equal(sim, board), key


def test_a_bad_write_changes_nothing(board):
    sim = life.Simulation(board)
    for key, value, error in [
        (np.s_[:, :], np.where(board, 0, np.arange(131) // 65), ValueError),
        (np.s_[:2, :2], np.ones((3, 3)), ValueError),
        ((70, 0), 1, IndexError),
        ((0, -132), 1, ValueError),
        ((0, 0, 0), 1, IndexError),
        ((0.5, 0), 1, TypeError),
        ("a", 1, TypeError),
    ]:
        with pytest.raises(error):
            sim[key] = value
    assert np.array_equal(sim, board)


def test_the_open_plane_has_signed_indices(board, command):
    np.save("board.npy", board)
    sim = life.Simulation(board, boundary="open")
    assert sim.digest == command("board.npy --boundary open --json")["digest"]
    assert sim.live_box == (-65, -35, 131, 70)
    assert np.array_equal(sim[-35:35, -65:66], board)
    assert np.array_equal(sim[::-1, 0:], board[::-1, 65:])
    sim[:, :] = 0
    assert sim.to_numpy().shape == (0, 0)
    sim[-(2**30), 5] = sim[2**30 - 1, -(10**9)] = 1
    assert (sim.population, sim[-(2**30), 5]) == (2, 1)
    with pytest.raises(IndexError):
        sim[2**30, 0]
    for too_much in (sim.to_numpy, lambda: sim[: 10**6, : 10**6], lambda: sim.__setitem__(np.s_[:, :], 1)):
        with pytest.raises(MemoryError):
            too_much()
    assert sim.population == 2


def test_a_huge_board_is_cleared_by_its_live_box():
    sim = life.load("xq4_153", size=10**6, at=(10, 10))
    sim[:, 11:] = 0
    assert sim.population == 1


def test_lack_of_memory_or_threads_costs_no_board(script):
    printed = script("""
        import resource, life_hpc as life
        sim = life.soup(4096, boundary="open", threads=500)
        before = sim.digest
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (60 << 20), -1))
        for call in (lambda: sim.__setitem__((0, slice(0, 10**8)), 1), lambda: sim.advance(200)):
            try:
                call()
            except (MemoryError, OSError) as error:
                print(type(error).__name__)
        print(sim.digest == before)
    """)
    assert printed.split() == ["MemoryError", "OSError", "True"]


def test_no_array_is_copied_whole(script):
    grown = script("""
        import resource, numpy as np, life_hpc as life
        cells = np.ones((8192, 8192), np.uint8)
        peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        before = peak()
        sims = [life.Simulation(form) for form in (cells, cells.T)]
        going_in = peak() - before
        out = sims[0].to_numpy()
        print(going_in, peak() - before - going_in)
    """)
    going_in, coming_out = map(float, grown.split())
    assert going_in < 40
    assert coming_out < 64 + 16
