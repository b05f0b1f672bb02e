"""Fitting the weight of each piece of evidence, on lines that the model has not been trained on."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from grammar import reader
from grammar.games.picking import FEW_MOVES, Picking
from grammar.model import ranking
from grammar.model.contenders import Contender
from grammar.model.opinion import Model
from grammar.reading import Reading
from grammar.training.corpus import Row, either
from grammar.training.scoring import is_right, open_line

SHRINKAGE, STEPS, RATE, UNCOVERED = 1.0, 600, 0.05, 0.15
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


def picked(row: Row, model: Model | None, chance: random.Random) -> Iterator[Judged]:
    """A line among a game's moves; and now and then among a few, with or without its own."""
    if not (line := open_line(row, model)):
        return
    ruled = reader.by_rules(line)
    picking = Picking(line, ruled, chosen := ranking.choose(line, ruled))
    if chosen.question or chosen.refusal or not (deed := picking.deed()):
        return
    found, wanted = picking.contenders(deed), either(row.expect[0].get("move"))
    names = [None, *picking.cues]
    yield [(one, name in wanted) for one, name in zip(found, names, strict=True)]
    if wanted[0] in picking.cues and chance.random() < UNCOVERED:
        others = [one for one, name in zip(found[1:], names[1:], strict=True) if name not in wanted]
        few = {f"{picking.judge}.one of a few": 1.0}
        wrong = chance.sample(others, min(chance.randint(1, FEW_MOVES), len(others)))
        right = found[names.index(wanted[0])]
        for some in (wrong, [*wrong[1:], right]):
            moves = ((replace(one, evidence=one.evidence | few), one is right) for one in some)
            yield [(found[0], False), *moves]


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
    head = "# The weights of the evidence, written by `python -m grammar.training calibrate`.\n"
    return head + "".join(f'"{name}" = {weight}\n' for name, weight in weights.items())
