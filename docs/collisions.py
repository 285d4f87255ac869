"""Finds the 71 ways in which two gliders can collide, and says what each leaves."""

from itertools import product

import life_hpc as life


def plane() -> life.Simulation:
    return life.Simulation([[0]], boundary="open")


def shape(pattern: life.Simulation) -> str:
    """The same however the pattern is moved, rotated or flipped."""
    images = []
    for rotate, is_flipped in product((0, 90, 180, 270), (False, True)):
        image = plane()
        image.place(pattern, rotate=rotate, flip="x" if is_flipped else None)
        images.append(image.to_rle())
    return min(images)


def last_moment_apart(first: life.Simulation, second: life.Simulation) -> life.Simulation | None:
    """Both gliders, one generation before they act on each other; None if they miss."""
    both = first.copy()
    both.place(second, at=second.live_box[:2])
    for _ in range(48):
        before = both.copy()
        for pattern in (first, second, both):
            pattern.advance()
        if sorted(first.points().tolist() + second.points().tolist()) != sorted(both.points().tolist()):
            return before
    return None


collisions = {}
glider = life.parse("glider")  # it flies south-east
for _ in range(4):
    glider.advance()
    # The other comes from the side, or head on.
    for (rotate, y), lane, x in product([(90, 0), (180, 10)], range(-7, 8), (10, 11)):
        other = plane()
        other.place(glider, at=(x, y + lane), rotate=rotate)
        if pair := last_moment_apart(life.parse("glider"), other):
            collisions[shape(pair)] = pair

for rle, pair in collisions.items():
    fate = life.identify(pair)
    print(f"{rle.split()[-1]:40} {fate['lifespan']:4} generations, {fate['final_population']:3} cells")
print(len(collisions), "collisions")
