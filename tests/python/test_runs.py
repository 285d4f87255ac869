"""Runs, against cell-by-cell Life and against the command."""

import copy
import csv
import pickle
from pathlib import Path

import life_hpc as life
import numpy as np
import pytest


def assert_same_table(table, path):
    with open(path) as file:
        header, *rows = csv.reader(file)
    assert list(table) == header
    for name, column in zip(header, zip(*rows, strict=True), strict=True):
        numbers = table[name].dtype.kind != "U"
        np.testing.assert_array_equal(
            table[name], [float(cell or "nan") if numbers else cell for cell in column], name
        )


@pytest.mark.parametrize("boundary", ["torus", "dead"])
@pytest.mark.parametrize(
    ("rule", "birth", "survival"), [("B3/S23", (3,), (2, 3)), ("B013/S2", (0, 1, 3), (2,))]
)
def test_simulations_and_stacks_equal_naive_life(naive, boundary, rule, birth, survival, random):
    for shape, gens in [
        ((1, 1, 1), 3),
        ((700, 5, 9), 7),
        ((3, 64, 64), 130),
        ((2, 600, 530), 4),
        ((0, 4, 4), 1),
    ]:
        stack = random.integers(0, 2, shape, np.uint8)
        before, expected = stack.copy(), naive(stack, gens, birth, survival, boundary)
        for threads in (1, 3):
            assert np.array_equal(life.evolve(stack, gens, rule, boundary, threads=threads), expected)
        assert np.array_equal(stack, before)
        for first, last in zip(stack[:2], expected, strict=False):
            sim = life.Simulation(first, rule=rule, boundary=boundary, algorithm="tiles")
            sim.advance(gens)
            assert np.array_equal(sim.to_numpy(), last)


def test_a_stack_goes_on_past_its_head_start(naive, random):
    stack = random.integers(0, 2, (3, 20, 21), np.uint8)
    assert np.array_equal(life.evolve(stack, 3007, "B34/S34"), naive(stack, 3007, (3, 4), (3, 4)))


def test_a_soup_and_its_stats_are_the_commands(command):
    for every in (1, 7, "log"):
        sim = life.soup((90, 70), density=0.3, seed=2**63, rule="HighLife", boundary="dead")
        table = sim.stats(1e3, every=every)
        summary = command(
            f"--size 90x70 --density 0.3 --seed {2**63} --rule HighLife --boundary dead"
            f" --gens 1e3 --stats s.csv --stats-every {every} --json"
        )
        assert_same_table(table, "s.csv")
        for name in ("generation", "population", "digest", "rule", "boundary"):
            assert getattr(sim, name) == summary[name]
    assert sim.stats(5, every=2)["generation"].tolist() == [1000, 1002, 1004, 1005]


def test_a_sweep_is_the_commands(command):
    table = life.sweep(
        [8, (20, 12)],
        np.array([0.3, 0.6]),
        range(3, 30, 4),
        gens=60,
        until_stable=True,
        rule=["23/3", "HighLife"],
    )
    command(
        "sweep --size 8,20x12 --density 0.3,0.6 --seeds 3:29:4 --gens 60 --until-stable"
        " --rule 23/3 --rule HighLife -o s.csv"
    )
    assert_same_table(table, "s.csv")
    assert 0 < np.isnan(table["period"]).sum() < len(table["period"])
    command("sweep --size 9x7 --seeds 5,2 --gens 3 --boundary bounded -o t.csv")
    assert_same_table(life.sweep((9, 7), seeds=[5, 2], gens=3, boundary="bounded"), "t.csv")


def test_frames_are_separate_arrays(board, naive):
    frames = list(life.Simulation(board).frames(5, every=2))
    assert np.array_equal(frames, [naive(board, gens) for gens in (0, 2, 4, 5)])


def test_the_search_for_a_repeat_outlives_caps_copies_and_pickles(board, command):
    np.save("board.npy", board)
    summary = command("board.npy --until-stable --json")
    sim = life.Simulation(board, threads=1)
    assert sim.until_stable(cap=100) is None
    for twin in (sim.copy(), copy.copy(sim), copy.deepcopy(sim), pickle.loads(pickle.dumps(sim))):
        assert twin.until_stable() == (summary["settled_at"], summary["period"])
        assert twin.digest == summary["digest"]
    assert sim.generation == 100


class Labelled(life.Simulation):
    pass


def test_copies_keep_the_class_and_the_users_attributes(board, monkeypatch):
    monkeypatch.setattr(Labelled, "__module__", "life_hpc")  # where pickle can find it
    monkeypatch.setattr(life, "Labelled", Labelled, raising=False)
    sim = Labelled(board, "B3/S23:P131,70")
    sim.notes = ["first"]
    for twin in (copy.copy(sim), copy.deepcopy(sim), pickle.loads(pickle.dumps(sim))):
        assert (type(twin), twin.notes, twin.boundary) == (Labelled, ["first"], "dead")
    assert copy.deepcopy(sim).notes is not sim.notes


def test_a_pickle_costs_what_is_alive():
    sim = life.load("xq4_153", at=(2**30 - 9, 2**30 - 9), algorithm="tiles")
    sim[0, 0:3] = 1
    sim.advance(99)
    assert len(pickle.dumps(sim)) < 20_000
    for twin in (sim.copy(), pickle.loads(pickle.dumps(sim))):
        assert (repr(twin), twin.live_box, twin.reached_edge) == (repr(sim), sim.live_box, True)


def test_files_go_out_and_come_back(board):
    sim = life.Simulation(board, "B36/S23")
    sim.advance(9)
    for name in ("a.h5", "a.rle.gz", Path("a.npy"), b"\xff.pbm"):
        sim.save(name)
        assert life.load(name).digest == sim.digest
    assert life.load("a.h5").generation == 9
    assert sim._repr_png_().startswith(b"\x89PNG")
    sim.save("part.png", view=(3, 4, 20, 10), image_size=20)
    assert np.array_equal(life.load("part.png"), sim[4:14, 3:23])
    Path("cut.rle").write_text("x = 3, y = 1\n3o")
    with pytest.warns(UserWarning, match="cut short"):
        assert life.load("cut.rle", rule="B36/S23:P9,8").shape == (8, 9)
    Path("drawn").write_text("XO\nOO\n")
    assert life.load("drawn", alive="O").population == 3
    with pytest.raises(ValueError, match="say which with alive="):
        life.load("drawn")


def test_messages_spell_keywords_and_leave_names_alone():
    for name in ["my --size.rle", "my `size`.rle"]:
        Path(name).write_text("XO\nOO\n")
        with pytest.raises(ValueError, match=f"^{name}: .* say which with alive=$"):
            life.load(name)
    Path("ruled --rule").write_text("rule B36/S23\n010\n010\n")
    with pytest.warns(UserWarning, match=r"^ruled --rule: .* give it with rule=$"):
        life.load("ruled --rule")
    with pytest.raises(ValueError, match=r"^algorithm='hashlife' needs the open plane"):
        life.soup(8, algorithm="hashlife")
    with pytest.raises(ValueError, match=r"^memory= is for HashLife"):
        life.soup(8, memory=2**30)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda sim: life.load("missing.rle"), FileNotFoundError, "missing.rle"),
        (lambda sim: life.load(b"\xfe"), FileNotFoundError, "cannot read"),
        (lambda sim: life.load("."), IsADirectoryError, "cannot be read"),
        (lambda sim: life.load("a\0b"), ValueError, "zero byte"),
        (lambda sim: life.load(3), TypeError, "int"),
        (lambda sim: sim.save("no/a.h5"), FileNotFoundError, "no/a.h5"),
        (lambda sim: sim.save("a.txt"), ValueError, "must end in"),
        (lambda sim: sim.save("a.npy", image_size=9), ValueError, "only a .png"),
        (lambda sim: sim.advance(-1), ValueError, "gens must be from 0"),
        (lambda sim: sim.advance(2**64), ValueError, "gens must be from 0"),
        (lambda sim: sim.advance(1.5), ValueError, "whole number"),
        (lambda sim: sim.advance("1"), TypeError, "whole number"),
        (lambda sim: sim.frames(9, every=0), ValueError, "every"),
        (lambda sim: sim.stats(9, every="often"), ValueError, "often"),
        (lambda sim: sim.stats(1e15), MemoryError, "samples"),
        (lambda sim: life.soup(2**22), MemoryError, "needs about"),
        (lambda sim: life.soup(0), ValueError, "0x0"),
        (lambda sim: life.soup((1, 2, 3)), TypeError, "width, height"),
        (lambda sim: life.soup(9, density=np.nan), ValueError, "density"),
        (lambda sim: life.soup(9, rule="B9/S"), ValueError, "count 9"),
        (lambda sim: life.soup(9, boundary="moebius"), ValueError, "moebius"),
        (lambda sim: life.soup(9, threads=0), ValueError, "threads"),
        (lambda sim: life.Simulation([[1]], algorithm="magic"), ValueError, "magic"),
        (lambda sim: life.Simulation(np.broadcast_to(1, (2**25, 2**25))), MemoryError, "needs about"),
        (lambda sim: life.evolve([[1]], 1, boundary="open"), ValueError, "torus or dead"),
        (lambda sim: life.sweep(8, seeds=[]), ValueError, "a seed"),
        (lambda sim: life.sweep(8, seeds=range(10**14)), MemoryError, "runs"),
    ],
)
def test_errors_have_pythons_types(call, error, words):
    sim = life.soup(9)
    with pytest.raises(error, match=words):
        call(sim)
    assert sim.digest == life.soup(9).digest


def test_progress_is_one_line_on_stderr(capsys):
    life.soup(9).advance(5)
    assert capsys.readouterr() == ("", "")
    life.soup(9).advance(5, progress=True)
    life.sweep(9, progress=True)
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 2)
    assert "advance: 100%" in err


def test_rules_of_every_kind_run_and_are_kept():
    cells = np.random.default_rng(1).integers(0, 2, (40, 70), dtype=np.uint8)
    hexagonal = [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1)]
    count = sum(np.roll(cells, shift, (0, 1)) for shift in hexagonal)
    expected = np.where(cells, (count == 3) | (count == 4), count == 2)
    assert np.array_equal(life.evolve(cells, 1, rule="34/2h"), expected)
    # The upper half of a table is where the north is alive, so this rule moves everything down.
    assert np.array_equal(life.evolve(cells, 3, rule="MAPAAD//w"), np.roll(cells, 3, 0))
    copy = pickle.loads(pickle.dumps(life.Simulation(cells, rule="12/2ceikn")))
    assert copy.rule == "B2-a/S12"
    copy.advance(9)
    assert np.array_equal(copy.to_numpy(), life.evolve(cells, 9, rule="B2-a/S12"))
    assert list(life.sweep(16, gens=2, rule=["b2-as12", "b13s012v"])["rule"]) == ["B2-a/S12", "B13/S012V"]


def test_hashlife_takes_a_pattern_beyond_the_tiles(tmp_path):
    sim = life.load("xq4_153", memory=2**24)
    start = sim.to_numpy()
    sim.advance(4 * 10**18)
    x, y, _, _ = sim.live_box
    assert (x, "hashlife" in sim.algorithm) == (10**18 - 1, True)
    assert np.array_equal(sim.to_numpy(), start)
    assert np.array_equal(sim[y : y + 3, x : x + 3], start)
    sim[0, 0:3] = 1
    assert pickle.loads(pickle.dumps(sim)).digest == sim.copy().digest == sim.digest
    with pytest.raises(MemoryError):
        sim.to_numpy()
    with pytest.raises(ValueError, match="open plane"):
        life.soup(8, algorithm="hashlife")

    nodes = "".join(f"{level} {level - 3} {level - 3} {level - 3} {level - 3}\n" for level in range(4, 41))
    (tmp_path / "blocks.mc").write_text("[M2]\n**..**$**..**$$$**..**$**..**$\n" + nodes)
    blocks = life.load(tmp_path / "blocks.mc")
    assert (blocks.population, blocks.digest) == (2**78, None)
    assert list(blocks.stats(2)["population"]) == [2**78] * 3


def test_evolve_loses_no_simulations_rule_or_boundary():
    sim = life.soup(16, rule="B36/S23", boundary="dead")
    later = life.evolve(sim, 5)
    sim.advance(5)
    assert (later == sim.to_numpy()).all()
    for boards in (life.load("xq4_153"), [sim, sim]):
        with pytest.raises(TypeError):
            life.evolve(boards, 1)
