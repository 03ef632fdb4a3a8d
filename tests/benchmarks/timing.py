"""Clocks and scales shared by the benchmark's parts. It runs under Orange's Python too, so it needs only numpy."""

import json
import os
import statistics
import subprocess
import sys
import time

import numpy as np


def median_ms(action, repeats=15):
    """`action` gets a different number each time, so that it can avoid every cache."""
    action(repeats)
    times = []
    for index in range(repeats):
        began = time.perf_counter()
        action(index)
        times.append(time.perf_counter() - began)
    return 1e3 * statistics.median(times)


def mean_ms(action, repeats):
    """The same as a mean, which also counts work that is done only every few times."""
    action(repeats)
    began = time.perf_counter()
    for index in range(repeats):
        action(index)
    return 1e3 * (time.perf_counter() - began) / repeats


def by_turns(*actions, turns=9, repeats=7):
    """The median milliseconds of each. They take turns, so that a change in the machine's pace slows all alike."""
    times = [[] for _action in actions]
    for turn in range(turns):
        first = turn * (repeats + 1)
        for action, own in zip(actions, times, strict=True):
            own.append(median_ms(lambda index: action(first + index), repeats))
    return [statistics.median(own) for own in times]


def rows(count, seed=0):
    random = np.random.RandomState(1000 + seed)
    x = random.uniform(-1, 2, count)
    return x, 1.7 * x - 2.2 + 0.6 * random.normal(size=count)


def class_rows(count):
    random = np.random.RandomState(1000)
    x = random.normal(size=count)
    return x, (random.rand(count) < 1 / (1 + np.exp(-2 * x - 1))).astype(float)


def report(**figures):
    """A child's last words: when it had painted, how much memory it took, and what it timed."""
    with open("/proc/self/status") as status:  # getrusage would count the parent's memory too
        peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    print(json.dumps({"memory": peak / 1024, **figures}), flush=True)


def launched(python, *arguments, **environment):
    """The figures that a fresh process reports, with `start` measured from before it existed."""
    began = time.time()
    done = subprocess.run([python, *map(str, arguments)], capture_output=True, text=True, env=os.environ | environment)
    if "{" not in done.stdout:
        sys.exit(done.stderr)
    figures = json.loads(done.stdout.splitlines()[-1])
    return figures | {"start": 1e3 * (figures["painted"] - began)}


def medians(reports):
    return {key: statistics.median(each[key] for each in reports) for key in reports[0]}


def child(python, *arguments, repeats=3):
    """The median of each figure, after one launch that warms the caches."""
    launched(python, *arguments)
    return medians([launched(python, *arguments) for _ in range(repeats)])
