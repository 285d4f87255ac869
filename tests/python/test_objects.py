import csv
import runpy
import shutil
from pathlib import Path
from random import Random

import life_hpc as life
import numpy as np
import pytest


def rows_of(name):
    with open(name) as file:
        return list(csv.DictReader(file))


def assert_same_table(table, name):
    rows = rows_of(name)
    assert list(table) == list(rows[0])
    for column, values in table.items():
        np.testing.assert_array_equal(
            values,
            np.array(
                [row[column] or "nan" if values.dtype == float else row[column] for row in rows], values.dtype
            ),
        )


def test_search_gives_apgsearchs_counts():
    found = life.search("benchseed", 20_000)
    counts = dict(zip(found["apgcode"], found["count"], strict=True))
    counts["all"] = found["count"].sum()
    known = {
        "all": 437_502,
        "xs4_33": 135_244,
        "xp2_7": 125_007,
        "xs6_696": 72_024,
        "xq4_153": 38_487,
        "xs7_2596": 21_163,
        "xs5_253": 19_334,
        "xs6_356": 13_541,
        "xp2_7e": 1006,
        "xs12_g8o653z11": 723,
    }
    for apgcode, count in known.items():
        assert abs(counts[apgcode] - count) <= max(1, count * 0.0005)
    assert (
        found["apgcode"][-1]
        in life.identify(life.search_soup("benchseed", found["first_soup"][-1]))["census"]
    )


def test_answers_are_the_commands(command):
    for source in ["xq4_153", "xs8_rr", "xp15_4r4z4r4", "xs3_13", "xs6_572", "gosper-gun"]:
        assert life.identify(source) == command(f"identify {source} --json")
    command(
        "--size 300 --gens 2000 --census c.csv --stats s.csv --stats-every 7 --stats-columns births,activity"
    )
    sim = life.soup(300)
    assert_same_table(sim.stats(2000, 7, ["births", "activity"]), "s.csv")
    assert list(sim.census().items()) == [(row["apgcode"], int(row["count"])) for row in rows_of("c.csv")]
    command("search --seed x --soups 50 --rule B36/S23 -o f.csv")
    assert_same_table(life.search("x", 50, "B36/S23"), "f.csv")
    command("search --seed x --soups 50 --symmetry C4_4 -o g.csv")
    assert_same_table(life.search("x", 50, symmetry="C4_4"), "g.csv")
    assert life.search_soup("hello", 0, symmetry="C2_4").population == 230
    command(
        "sweep --size 20,30 --seeds 1:4 --gens 90 --stats s.csv --stats-every log --census c.csv --overwrite"
    )
    assert_same_table(life.sweep_stats([20, 30], seeds=range(1, 5), gens=90, every="log"), "s.csv")
    assert_same_table(life.sweep_census([20, 30], seeds=range(1, 5), gens=90), "c.csv")


def test_identify_takes_arrays_and_simulations():
    sim = life.load("xq4_153", size=12)
    assert life.identify(sim) == life.identify(sim.to_numpy()) == life.identify("xq4_153")
    assert life.identify(life.load("xq4_153"), rule="B/S")["lifespan"] == 1
    assert sim.generation == 0


def test_identify_cuts_a_torus_open_only_on_request(tmp_path):
    sim = life.load("xq4_153", size=12)
    sim.advance(23)
    sim.save(tmp_path / "a.rle")
    for source in (sim, tmp_path / "a.rle"):
        with pytest.raises(ValueError, match="boundary='open'"):
            life.identify(source)
        assert life.identify(source, boundary="open")["kind"] != "spaceship"


def test_a_simulation_of_a_simulation_keeps_its_rule_and_board():
    for first in (life.load("xq4_153", rule="B36/S23", at=(9, -40)), life.soup(9, boundary="dead")):
        second = life.Simulation(first)
        assert (second.rule, second.boundary, second.digest) == (first.rule, first.boundary, first.digest)
    assert life.Simulation(life.load("xq4_153"), boundary="torus").shape == (3, 3)
    with pytest.raises(TypeError, match="advance"):
        life.evolve(life.load("xq4_153"), 4)


def test_save_spares_a_stopped_run_but_not_its_own_past(tmp_path):
    path = tmp_path / "run.h5"
    shutil.copy(Path(__file__).parents[1] / "fixtures/release-1.1/run.h5", path)
    with pytest.raises(FileExistsError, match="overwrite="):
        life.soup(9).save(path)
    sim = life.load(path)
    sim.advance(1)
    sim.save(path)
    shutil.copy(Path(__file__).parents[1] / "fixtures/release-1.1/run.h5", path)
    life.soup(9).save(path, overwrite=True)
    assert life.load(path).shape == (9, 9)


def test_activity_goes_on_from_call_to_call_until_an_edit(naive):
    sim = life.soup(40)
    boards = [naive(sim.to_numpy(), gens) for gens in range(6)]
    sim.stats(3, columns="activity")
    stats = sim.copy().stats(2, columns="births,deaths,activity")
    assert stats["births"].tolist() == [(boards[t] > boards[t - 1]).sum() for t in (3, 4, 5)]
    assert stats["deaths"].tolist() == [(boards[t] < boards[t - 1]).sum() for t in (3, 4, 5)]
    assert stats["activity"].tolist() == [(boards[t] != boards[t - 2]).sum() for t in (3, 4, 5)]
    sim[0, 0] = 1 - sim[0, 0]
    assert np.isnan(sim.stats(2, columns=["activity"])["activity"]).tolist() == [True, True, False]
    assert list(sim.stats(1, columns=["population", "deaths"]))[1:] == ["population", "density", "deaths"]
    with pytest.raises(ValueError, match="no column 'age'"):
        sim.stats(1, columns=["age"])


def test_activity_brings_a_pattern_back_from_hashlife():
    sim = life.load("xq4_153")
    sim.advance(4_000_000)
    assert sim.stats(4, columns=["births"])["births"][1:].tolist() == [2, 2, 2, 2]
    sim.advance(1e15)
    with pytest.raises(MemoryError, match="counted on tiles"):
        sim.stats(1, columns=["births"])
    assert sim.census() == {"xq4_153": 1}


def test_the_avalanche_example_agrees_with_until_stable():
    example = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "avalanches.py"))
    sim = life.soup(64)
    sim.until_stable()
    random = Random(1)
    for _ in range(100):
        example["flip"](sim, random)
        settling = sim.copy().until_stable().settled_at - sim.generation
        duration, _ = example["follow"](sim)
        assert abs(duration - settling) <= 2  # activity spans two generations
