"""Threads, signals, forks and other libraries."""

import threading
from pathlib import Path

import life_hpc as life
import pytest

BUSY = "B34/S34"  # it never settles


def test_threads_may_share_a_simulation():
    sim, alone = life.soup(300, rule=BUSY), life.soup(300, rule=BUSY)
    populations = set(alone.stats(800)["population"].tolist())
    seen = []

    def work():
        for _ in range(100):
            sim.advance(2)
            seen.extend((int(sim.to_numpy().sum()), sim.copy().population))

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sim.digest == alone.digest
    assert len(seen) == 800
    assert set(seen) <= populations


@pytest.mark.parametrize(
    "call",
    [
        "sim.advance(1e15)",
        "sim.until_stable()",
        "sim.stats(1e15, 'log')",
        "life.evolve([sim.to_numpy()] * 3, 1e15, sim.rule)",
        "life.sweep(700, seeds=range(3), gens=1e15, rule=sim.rule)",
    ],
)
def test_ctrl_c_ends_an_endless_call_and_leaves_a_whole_board(script, call):
    # The timer's thread can only send the signal if the call has released the GIL.
    printed = script(f"""
        import os, signal, threading, life_hpc as life
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sim, again = (life.soup(700, rule="{BUSY}") for _ in "ab")
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            sim.advance(5)
            again.advance(sim.generation)
            print(sim.digest == again.digest)
    """)
    assert printed == "True\n"


def test_a_forked_child_has_threads_of_its_own(script):
    printed = script("""
        import multiprocessing, pickle, warnings, life_hpc as life
        warnings.simplefilter("ignore", DeprecationWarning)
        inherited = life.soup(4096, threads=3)
        def work(_):
            sim = pickle.loads(pickle.dumps(inherited))
            sim.advance(120)
            table = life.sweep(64, seeds=range(400), gens=99, threads=3)
            return sim.digest, *table["digest"], life.evolve([sim[:64, :64]] * 400, 99, threads=3).sum()
        inherited.advance(120)
        expected = work(0)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(work, range(2)) == [expected] * 2, work(0) == expected)
    """)
    assert printed == "True True\n"


@pytest.mark.parametrize("first", ["import life_hpc", "pass"])
def test_a_fork_outlives_another_librarys_openmp_threads(script, first):
    printed = script(f"""
        import ctypes, os, signal
        {first}
        nothing = ctypes.CDLL(None).labs
        ctypes.CDLL("libgomp.so.1").GOMP_parallel(nothing, None, 3, 0)
        if os.fork() == 0:
            signal.alarm(20)
            import life_hpc
            life_hpc.soup(4096, threads=3).advance(240)
            os._exit(0)
        print(os.wait()[1])
    """)
    assert printed == "0\n"


def test_openmps_binding_leaves_child_processes_every_core(script, monkeypatch):
    monkeypatch.setenv("OMP_PROC_BIND", "true")
    printed = script("""
        import os, subprocess
        cores = os.sched_getaffinity(0)
        import life_hpc
        life_hpc.soup(4096, threads=2).advance(240)
        if os.fork() == 0:
            os._exit(os.sched_getaffinity(0) != cores)
        print(os.wait()[1], int(subprocess.check_output(["nproc"], env={})) == len(cores))
    """)
    assert printed == "0 True\n"


def test_threadpoolctl_limits_every_call(script, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    printed = script("""
        import os, threadpoolctl, life_hpc as life
        with threadpoolctl.threadpool_limits(1):
            life.sweep(64, seeds=range(400), gens=99)
        sim = life.Simulation([[1]], boundary="open", algorithm="tiles")
        sim[0:4096, 0:4096] = life.soup(4096, threads=1).to_numpy()
        with threadpoolctl.threadpool_limits(1):
            sim.advance(600)
        print(len(os.listdir("/proc/self/task")) <= 2)
        sim.advance(600)
        print(len(os.listdir("/proc/self/task")) > 2)
    """)
    assert printed == "True\nTrue\n"


def test_the_interpreter_may_end_while_a_daemon_thread_steps(script):
    script("""
        import threading, time, life_hpc as life
        def work(gens):
            sim = life.soup(300, rule="B34/S34")
            while True:
                sim.advance(gens)
        for gens in (1, 1, 1e15):
            threading.Thread(target=work, args=(gens,), daemon=True).start()
        time.sleep(0.3)
    """)


@pytest.mark.parametrize("modules", ["h5py, life_hpc", "life_hpc, h5py"])
def test_it_works_beside_h5py(script, modules):
    printed = script(f"""
        import {modules}
        sim = life_hpc.soup(100)
        sim.save("a.h5")
        with h5py.File("a.h5") as file:
            same = (file["cells"][:] == sim.to_numpy(packed=True)).all()
            print(same, life_hpc.load("a.h5").digest == sim.digest)
    """)
    assert printed == "True True\n"


def test_the_example_and_the_readme_run(script):
    root = Path(__file__).parents[2]
    script(f"""
        import runpy, sys
        sys.argv = ["", "128"]
        runpy.run_path({str(root / "docs/correlation.py")!r}, run_name="__main__")
    """)
    assert Path("correlation.png").read_bytes().startswith(b"\x89PNG")
    printed = script(f"""
        import runpy, sys
        sys.argv = ["", "512", "6310", "2"]
        runpy.run_path({str(root / "docs/asynchrony.py")!r}, run_name="__main__")
    """)
    assert "synchrony 0.50: density 0.3" in printed
    assert Path("asynchrony.png").exists()
    script((root / "README.md").read_text().split("```python\n")[1].split("```")[0])
