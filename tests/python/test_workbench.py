import base64
import copy
import os
import pickle
import runpy
from pathlib import Path

import life_hpc as life
import numpy as np
import pytest

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def plane(rule=None):
    return life.Simulation([[0]], rule, "open")


@pytest.mark.parametrize(
    "text",
    [
        "bo$2bo$3o!",
        b"bo$2bo$3o!",
        " Glider\n",
        ".O.\n..O\nOOO",
        "\n    .O.\n    ..O\n    OOO\n    ",
        "0 1 0\n0 0 1\n1 1 1",
        "[[0, 1, 0], [0, 0, 1], [1, 1, 1]]",
        "x,y\n1,0\n2,1\n0,2\n1,2\n2,2",
        "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1",
        "#N Glider #C Pasted x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "xq4_456",
    ],
)
def test_parse_takes_any_text_and_never_a_file(text):
    for name in ("bo$2bo$3o!", "xq4_456"):
        Path(name).write_text("2o$2o!")
    sim = life.parse(text)
    assert (sim.boundary, sim.to_numpy().tolist()) == ("open", GLIDER)


def test_parse_refuses_what_is_no_pattern():
    life.parse("block").save("block.rle")
    life.parse("block").save("block.h5")
    for text in ("block.rle", "block.h5", "bob", "zzz", "glidr"):
        with pytest.raises(ValueError, match="neither a pattern nor the name"):
            life.parse(text)
    with pytest.raises(ValueError, match="line 1: unexpected character 'z'"):
        life.parse("bo$2bz$3o!")
    with pytest.raises(TypeError, match="must be a string"):
        life.parse(Path("block.rle"))
    with pytest.raises(FileNotFoundError, match=r"no file, nor a pattern .* nor the name"):
        life.load("bo" * 5000)


def test_rle_holds_all_of_a_simulation_and_its_notes():
    sim = life.parse("#N Caf\u00e9\n#O Me\n#C Hello\nbo$2bo$3o!", size=(9, 8), rule="B36/S23")
    sim.advance(5)
    sim.save("a.rle")
    text = Path("a.rle").read_text("utf-8")
    assert "\n#N Caf\u00e9\n#O Me\n#C Hello\n" in text
    for twin in (sim, sim.copy(), copy.deepcopy(sim), pickle.loads(pickle.dumps(sim)), life.parse(text)):
        assert (twin.to_rle(), twin.digest, twin.shape) == (text, sim.digest, (8, 9))


@pytest.mark.parametrize("flip", [None, "x", "y"])
@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_place_flips_then_rotates_and_adds_states(random, rotate, flip):
    cells, ground = random.integers(0, 4, (70, 131)), random.integers(0, 4, (150, 160))
    sim = life.Simulation(ground, "/2/4")
    sim.place(life.Simulation(cells, "/2/4", "open"), at=(17, 3), rotate=rotate, flip=flip)
    image = np.rot90({None: cells, "x": cells[:, ::-1], "y": cells[::-1]}[flip], -rotate // 90)
    np.copyto(ground[3 : 3 + image.shape[0], 17 : 17 + image.shape[1]], image, where=image > 0)
    assert np.array_equal(sim.to_numpy(), ground)


def test_place_takes_itself_and_what_lies_far_out(board):
    sim = life.Simulation(board, boundary="open")
    before = sim.points()
    sim.place(sim, at=before.min(axis=0) + 5)
    assert np.array_equal(np.unique(sim.points(), axis=0), np.unique([*before, *(before + 5)], axis=0))
    far, near = life.parse("glider", algorithm="hashlife"), plane()
    far.advance(4e12)
    near.place(far, at=(-1, -1))
    assert near.digest == life.parse("glider").digest
    assert np.array_equal(far.points(), near.points() + 10**12)


def test_a_refused_place_changes_nothing():
    sim, glider = life.soup(100), life.parse("glider")
    digest, strobing = sim.digest, life.parse("glider", rule="B0/S2")
    strobing.advance()
    for other, keywords, error, words in [
        (glider, {"at": (98, 0)}, ValueError, "x runs from 0 to 99"),
        (glider, {"at": (0, -1)}, ValueError, "cannot place 3x3 cells at 0,-1"),
        (glider, {"at": (2**63 - 1, 0)}, ValueError, "cannot place"),
        (glider, {"rotate": 45}, ValueError, "rotate= must be 0, 90, 180 or 270"),
        (glider, {"flip": "z"}, ValueError, "flip must be"),
        (life.parse("A$B!", rule="/2/3"), {}, ValueError, "cell state 2"),
        (strobing, {}, ValueError, "under B0"),
        ("glider", {}, TypeError, "life.parse"),
    ]:
        with pytest.raises(error, match=words):
            sim.place(other, **keywords)
    sim.place(plane(), at=(500, 500))
    assert sim.digest == digest


def test_points_are_x_and_y_in_row_order(board):
    points = life.Simulation(board).points()
    assert points.dtype == np.int64
    assert np.array_equal(points, np.argwhere(board)[:, ::-1])
    assert plane().points().shape == (0, 2)


def test_the_manuals_script_finds_the_71_collisions(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "docs" / "collisions.py"))
    lines = capsys.readouterr().out.splitlines()
    assert (len(lines), lines[-1]) == (72, "71 collisions")
    assert max(int(line.split()[1]) for line in lines[:-1]) > 500  # the two-glider mess


def test_animate_writes_the_commands_gif_and_a_notebook_plays_it(command):
    style = "--fps 10 --image-size 80 --grid --follow --colors fff,navy"
    command(f"lwss --gens 8 --animate a.gif --animate-every 2 {style}")
    sim = life.parse("lwss")
    shown = sim.animate(
        "b.gif", 8, every=2, fps=10, image_size=80, grid=True, follow=True, colors=[(255, 255, 255), "navy"]
    )
    gif = Path("a.gif").read_bytes()
    assert (Path(shown).read_bytes(), sim.generation) == (gif, 8)
    assert f'src="data:image/gif;base64,{base64.b64encode(gif).decode()}"' in shown._repr_html_()

    command("glider --fps 20 --image-size 80 --animate a.gif")
    sim = life.parse("glider")
    assert Path(sim.animate("b.gif", image_size=80)).read_bytes() == Path("a.gif").read_bytes()
    assert sim.generation == 0


def test_a_refused_picture_neither_advances_nor_writes():
    sim = life.parse("acorn")
    for call, words in [
        (lambda: sim.animate("a.gif"), "gens= is needed"),
        (lambda: sim.animate("a.png", 5), "must end in .gif"),
        (lambda: sim.animate("a.gif", 5, fps=0), "fps= must be from"),
        (lambda: sim.animate("a.gif", 5, colors="red"), "colors= needs"),
        (
            lambda: sim.animate("a.gif", 5, follow=True, view=(0, 0, 9, 9)),
            "follow= cannot be used with view=",
        ),
        (lambda: sim.save("a.png", grid=True, image_size=9), "grid= needs 4 pixels"),
        (lambda: sim.save("a.rle", colors="red,blue"), "only a .png takes"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()
    assert (sim.generation, os.listdir()) == (0, [])
