"""Asynchronous Life: its density against the synchrony, its critical point, and the decay of activity there.

Usage: python asynchrony.py [SIDE [GENERATIONS [SEEDS]]]. It writes asynchrony.png.
"""

import sys

import life_hpc as life
import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

PUBLISHED = 0.906
NEAR_CRITICAL = np.array([0.909, 0.910, 0.911])
FIRST_FITTED = (316, 1000, 3160)


def densities(side: int, gens: int, seeds: int) -> tuple[Floats, Floats, Floats]:
    """The synchronies, and the mean final density at each, with its standard error."""
    synchronies = np.concatenate([np.arange(5, 90, 5), np.arange(86, 100)]) / 100
    runs = life.sweep(side, seeds=range(1, seeds + 1), gens=gens, synchrony=synchronies)
    finals = runs["density"].reshape(-1, seeds)
    return synchronies, finals.mean(axis=1), finals.std(axis=1, ddof=1) / np.sqrt(seeds)


def decay(side: int, gens: int, synchrony: float, seed: int) -> tuple[Floats, Floats]:
    """Generations, and the share of the cells that change in each. Unlike the density, that ends at 0."""
    rows = life.soup(side, seed=seed, synchrony=synchrony).stats(gens, "log", ["births", "deaths"])
    return rows["generation"][1:].astype(float), (rows["births"] + rows["deaths"])[1:] / side**2


def slope_and_bend(times: Floats, activity: Floats, first: int) -> tuple[float, float]:
    """Of ln(activity) against ln(t), from a generation on."""
    logs = np.log(times[times >= first])
    fitted = np.log(activity[times >= first])
    return np.polyfit(logs, fitted, 1)[0], np.polyfit(logs, fitted, 2)[0]


def critical_point(times: Floats, curves: Floats, first: int) -> Floats:
    """The synchrony at which the decay is a power law, since it bends neither way, and its exponent there."""
    slopes, bends = np.transpose([slope_and_bend(times, curve, first) for curve in curves])
    synchrony = np.polyval(np.polyfit(bends, NEAR_CRITICAL, 2), 0)
    return np.array([synchrony, -np.polyval(np.polyfit(NEAR_CRITICAL, slopes, 2), synchrony)])


def jackknife(times: Floats, runs: Floats, first: int) -> tuple[Floats, Floats]:
    """critical_point() and its errors, from runs [synchrony, seed, time], by leaving out each seed."""
    seeds = runs.shape[1]
    parts = [critical_point(times, np.delete(runs, seed, 1).mean(1), first) for seed in range(seeds)]
    return critical_point(times, runs.mean(1), first), np.std(parts, axis=0) * np.sqrt(seeds - 1)


def main() -> None:
    given = [int(float(argument)) for argument in sys.argv[1:4]]
    side, gens, seeds = [*given, *(8192, 50_100, 6)[len(given) :]]
    if side < 512 or gens < 6310 or seeds < 2:
        sys.exit("the fits need a side of 512, 6310 generations and 2 seeds, or more")
    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.2), layout="constrained")

    synchronies, means, errors = densities(side // 8, gens // 5, seeds)
    for row in zip(synchronies, means, errors, strict=True):
        print("synchrony {:.2f}: density {:.4f} +- {:.4f}".format(*row))
    left.plot(synchronies, means, ".-")
    left.set(xlabel="synchrony", ylabel="density", ylim=0, title=f"{side // 8}², generation {gens // 5:,}")

    times, published = decay(side, gens, PUBLISHED, seed=0)
    right.loglog(times, published, label=f"synchrony {PUBLISHED}")
    for first in FIRST_FITTED:
        print(f"at {PUBLISHED}, from t = {first}: delta {-slope_and_bend(times, published, first)[0]:.3f}")
    runs = np.array(
        [
            [decay(side, gens, one, 1 + seeds * i + seed)[1] for seed in range(seeds)]
            for i, one in enumerate(NEAR_CRITICAL)
        ]
    )
    for synchrony, curve in zip(NEAR_CRITICAL, runs.mean(1), strict=True):
        right.loglog(times, curve, label=f"{synchrony:.3f}")
    for first in FIRST_FITTED:
        (critical, delta), (critical_error, delta_error) = jackknife(times, runs, first)
        print(f"from t = {first}: synchrony {critical:.5f} +- {critical_error:.5f}", end=", ")
        print(f"delta {delta:.3f} +- {delta_error:.3f}")
    right.loglog(times, 0.6 * times**-0.451, "k--", linewidth=1, label="slope -0.451")
    right.set(
        xlabel="generation",
        ylabel="share of the cells that change",
        xlim=(10, gens),
        ylim=(2e-3, 0.3),
        title=f"{side}²",
    )
    right.legend()
    figure.savefig("asynchrony.png", dpi=80)


if __name__ == "__main__":
    main()
