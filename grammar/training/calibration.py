"""Fitting the weight of each piece of evidence, on lines that the model has not been trained on."""

from collections.abc import Sequence

import numpy as np

from grammar import reader
from grammar.model import ranking
from grammar.model.contenders import Contender
from grammar.model.opinion import Model
from grammar.reading import Reading
from grammar.training.corpus import Row
from grammar.training.scoring import is_right, open_line

SHRINKAGE, STEPS, RATE = 1.0, 600, 0.05
# Where the lines say little, a weight stays near these.
_EXPECTED = {"at all": 3.0, "chance": 0.5}


Judged = list[tuple[Contender, bool]]


def judged(row: Row, model: Model) -> Judged:
    """A line's readings, and whether each is right."""
    line = open_line(row, model)
    found = ranking.contenders(line, reader.by_rules(line)) if line else []
    right = [is_right(row, one.reading) for one in found]
    if not any(right) and not is_right(row, Reading()):
        # Something was meant, so it is better to ask or to refuse than to let it pass.
        right = [one.sort == "asked" or bool(one.reading.refusal) for one in found]
    return list(zip(found, right, strict=True))


def fit(lines: Sequence[Judged]) -> dict[str, float]:
    """A conditional logit over each line's readings and "none of them", by Adam."""
    flat = [pair for line in lines for pair in line]
    names = sorted({name for one, _ in flat for name in one.evidence})
    evidence = np.array([[one.evidence.get(name, 0) for name in names] for one, _ in flat])
    right = np.array([right for _, right in flat])
    owner = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    expected = np.array([_EXPECTED.get(name.rpartition(".")[2], 0) for name in names])
    weights, mean, spread = expected.copy(), np.zeros(len(names)), np.zeros(len(names))
    for step in range(STEPS):
        odds = np.exp(evidence @ weights)
        given = odds / (1 + np.bincount(owner, odds))[owner]
        due = odds * right / (np.bincount(owner, odds * right)[owner] + 1e-30)
        slope = evidence.T @ (given - due) + SHRINKAGE * (weights - expected)
        mean, spread = 0.9 * mean + 0.1 * slope, 0.99 * spread + 0.01 * slope**2
        weights -= RATE * (1 - step / STEPS) * mean / (np.sqrt(spread) + 1e-8)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def as_toml(weights: dict[str, float]) -> str:
    head = (
        "# The weight of judge.sort.evidence, written by `python -m grammar.training calibrate`.\n"
    )
    return head + "".join(f'"{name}" = {weight}\n' for name, weight in weights.items())
