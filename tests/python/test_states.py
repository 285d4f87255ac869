"""More states, a longer range and every grid."""

import copy
import pickle

import life_hpc as life
import numpy as np
import pytest

RANDOM = np.random.default_rng(31)


def step(cells, states, reach=1, birth=(2,), survival=(3, 4, 5)):
    """On a torus, by NumPy alone."""
    alive = (cells == 1).astype(int)
    near = range(-reach, reach + 1)
    count = sum(np.roll(alive, (y, x), (-2, -1)) for y in near for x in near) - alive
    lives = np.where(cells == 0, np.isin(count, birth), (cells == 1) & np.isin(count, survival))
    return np.where(lives, 1, np.where(cells == 0, 0, (cells.astype(int) + 1) % states))


@pytest.mark.parametrize("states", [3, 4, 256])
@pytest.mark.parametrize("dtype", [np.uint8, np.int64, float, object])
def test_arrays_hold_states(states, dtype, tmp_path):
    cells = RANDOM.integers(0, states, (70, 130)) * (RANDOM.random((70, 130)) < 0.5)
    cells[RANDOM.random(cells.shape) < 0.3] = 1
    rule = f"345/2/{states}"
    sim = life.Simulation(np.asfortranarray(cells.astype(dtype)), rule)
    assert (sim.states, sim.population) == (states, np.count_nonzero(cells))
    assert np.array_equal(sim, cells)
    if dtype is not object:
        for order in "CF":
            np.save(tmp_path / "a.npy", cells.astype(dtype, order=order))
            assert life.load(tmp_path / "a.npy", rule=rule).digest == sim.digest
    sim.advance(2)
    later = step(step(cells, states), states)
    assert np.array_equal(sim, later)
    assert np.array_equal(pickle.loads(pickle.dumps(sim)), later)
    frames = life.evolve(np.array([cells, cells[::-1]], dtype), 2, rule, every=2)
    assert np.array_equal(frames, [[cells, later], [cells[::-1], later[::-1]]])


def test_indices_read_and_write_states():
    sim, cells = life.Simulation(np.zeros((9, 80)), "/2/7"), np.zeros((9, 80), np.uint8)
    for key, value in [
        ((3, 70), 6),
        (np.s_[1:3, ::2], 4),
        (np.s_[5, :3], [1, 2.0, 3]),
        (([0, 8], [79, 0]), [5, 2]),
        (np.eye(9, 80, dtype=bool), 3),
    ]:
        sim[key] = cells[key] = value
        assert np.array_equal(sim[key], cells[key])
    for value in (7, -1, 2.5, 258, np.nan):
        with pytest.raises(ValueError, match=f"one of the rule's states, 0 to 6, not {value}"):
            sim[0, :2] = [1, value]
    assert np.array_equal(sim, cells)
    with pytest.raises(ValueError, match="holds two states"):
        sim.to_numpy(packed=True)
    with pytest.raises(TypeError, match="cannot hold 7 states"):
        life.evolve(sim, 1, out=np.empty((9, 80), bool))


def test_statistics_count_each_state():
    sim = life.soup(50, rule="Star Wars")
    cells, expected = sim.to_numpy(), []
    for _ in range(6):
        expected.append(np.bincount(cells.ravel(), minlength=4)[1:])
        cells = step(cells, 4)
    table = sim.stats(5, every=2, columns="states")
    assert np.array_equal(
        [table[f"state_{state}"] for state in (1, 2, 3)], np.transpose(expected)[:, [0, 2, 4, 5]]
    )
    table = life.soup(50).stats(3, columns="births,states")
    assert np.array_equal(table["state_1"], table["population"])


def test_larger_than_life_runs_in_stacks_and_sweeps():
    stack, rule = life.soups(3, 40), "R5,C0,M1,S34..58,B34..45,NM"
    later = step(stack, 2, 5, range(34, 46), range(33, 58))
    assert np.array_equal(life.evolve(stack, 1, rule), later)
    assert list(life.sweep(40, seeds=range(1, 4), gens=1, rule=rule)["population"]) == list(later.sum((1, 2)))


def test_grids_go_by_name_or_suffix():
    cells = life.soups(1, (30, 20))[0]
    doubled = life.evolve(np.vstack([cells, cells[:, ::-1]]), 40)[:20]
    assert np.array_equal(life.evolve(cells, 40, boundary="klein-x"), doubled)
    sim = life.Simulation(cells, "B3/S23:K30*,20")
    sim.advance(40)
    assert sim.boundary == "klein-x"
    assert np.array_equal(sim, doubled)


def test_a_tube_is_signed_along_its_length_alone():
    tube = life.Simulation(np.pad([[0, 1, 0], [0, 0, 1], [1, 1, 1]], ((2, 3), (0, 0))), boundary="tube-x")
    assert (tube.shape, tube.live_box) == ((8, 2**31), (-1, 2, 3, 3))
    tube.advance(32)
    assert tube.live_box == (7, 2, 3, 3)
    assert life.Simulation(tube).digest == tube.digest
    assert repr(tube).startswith("<Simulation 8 across, tube-x,")
    assert tube.to_numpy().shape == tube[:, :].shape == (8, 3)
    assert tube[-4, 7] == tube[[-4], [7]] == tube[4, 7] == 1
    with pytest.raises(ValueError, match="off an axis of 8"):
        tube[8, 0] = 1


def test_a_board_of_dead_cells_is_not_taken_for_one_of_live_cells():
    sim = life.soup(8, boundary="open", rule="B013/S12")
    sim.advance(1)
    assert sim.inverted
    with pytest.raises(ValueError, match="holds its dead cells"):
        life.Simulation(sim)
    twin = copy.copy(sim)
    for one in (sim, twin):
        one.advance(1)
    assert not sim.inverted
    assert life.Simulation(sim).digest == twin.digest
