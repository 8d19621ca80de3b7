"""The search for medians, with the blocks in this process."""

from functools import reduce

import numpy as np
import pytest

COLUMNS = {
    "smooth": lambda random, count: random.normal(size=count),
    "rising": lambda random, count: np.arange(count) * 0.1,
    "two values": lambda random, count: np.arange(count) % 2,
    "mostly zeros": lambda random, count: random.normal(size=count) * (random.random(count) < 0.3),
    "periodic": lambda random, count: np.arange(count) % 64 + random.random(count),
    "long tails": lambda random, count: random.standard_cauchy(count) ** 9,
}


@pytest.mark.parametrize("margin", [2, 0.01], ids=["usual", "brackets that miss"])
def test_medians_are_exact_and_few_values_travel(needs_spark, monkeypatch, margin):
    from engine.backends.spark import medians

    monkeypatch.setattr(medians, "SAMPLED_VALUES", 6_000)
    monkeypatch.setattr(medians, "MARGIN", margin)
    random = np.random.default_rng(0)
    sizes = [40_000, 20_001, 2, 1, 0]
    labels = np.repeat(np.arange(5, dtype=np.int32), sizes)
    rows = np.column_stack([make(random, len(labels)) for make in COLUMNS.values()])
    sent = []

    def count(trial):
        parts = zip(np.array_split(rows, 7), np.array_split(labels, 7), strict=True)
        found = [medians.sifted(*part, trial, seed) for seed, part in enumerate(parts)]
        sent.append(sum(len(each.samples[0][0]) for each in found))
        return reduce(medians.Counts.plus, found)

    ours = medians.medians(np.repeat(sizes, 6).tolist(), count).reshape(5, 6)
    assert ours[:4].tolist() == [np.median(rows[labels == at], axis=0).tolist() for at in range(4)]
    assert max(sent) < 6_000
