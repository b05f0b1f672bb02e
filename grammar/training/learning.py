"""Training the adapter and heads on the lessons."""

import random
import string
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from grammar.model.encoder import Encoder
from grammar.model.labels import LABELS, SLOTS
from grammar.model.masking import STAND_INS, Mark, Token
from grammar.model.opinion import MATCH, USUAL_MATCH
from grammar.model.pieces import Cutter
from grammar.training.lessons import Lesson, Matching
from grammar.training.network import Network

BATCH, RATE, WARM_UP, SMOOTHING, GAME_PASSES = 32, 1.5e-3, 0.05, 0.03, 4
SURE, REPEATS = 0.8, 8
MISTYPED, BLOTTED, UNCASED, UNPUNCTUATED, UNHINTED = 0.02, 0.02, 0.3, 0.3, 0.2
_NAMES = {
    "john": ["john", "erik", "omar", "victor", "leo"],
    "mary": ["mary", "nina", "helen", "maya", "rosa"],
    "sam": ["sam", "alex", "robin", "kai", "morgan"],
}
_JUST_NOW = (Mark.PLAIN, Mark.AFTER_A_ROLL, Mark.AFTER_A_BLOW, Mark.AFTER_AN_ENEMY)
_BLOT = "[UNK]"


def _mistyped(word: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word) - 1)
    slip = chance.choice(["", word[at] * 2, chance.choice(string.ascii_lowercase)])
    swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return chance.choice([word[:at] + slip + word[at + 1 :], swapped])


def varied(tokens: Sequence[Token], chance: random.Random) -> list[Token]:
    """With other names, case, slips and punctuation; each token keeps its place."""
    names = {name: chance.choice(others) for name, others in _NAMES.items()}
    uncased, unpunctuated = chance.random() < UNCASED, chance.random() < UNPUNCTUATED
    found = []
    for token in tokens:
        text, mark, roll = token.text, token.mark, chance.random()
        if token.person and text in STAND_INS.values():
            text = names.get(text, text)
        elif text.isalpha() and len(text) > 3 and roll < MISTYPED + BLOTTED:
            text = _mistyped(text, chance) if roll < MISTYPED else _BLOT
        elif unpunctuated and (text == "," or (text == "." and token is tokens[-2])):
            text = ""
        mark = Mark.PLAIN if uncased and mark == Mark.CAPITAL else mark
        # The lexicon knows fewer of the words that other people use.
        hint = token.hint if text == token.text and chance.random() > UNHINTED else 0
        found.append(replace(token, text=text, mark=mark, hint=hint))
    return found


def _at_any_time(lesson: Lesson, chance: random.Random) -> list[Token]:
    """Lines about upkeep were written with nothing before them, and hold after a roll as well."""
    first, *rest = lesson.tokens
    return [replace(first, mark=chance.choice(_JUST_NOW)) if lesson.upkeep else first, *rest]


def _batches(
    lessons: Sequence[Lesson], cutter: Cutter, chance: random.Random, *, vary: bool = True
) -> Iterator[tuple[Tensor, ...]]:
    """Lines of like length go together, so that little is spent on padding."""
    told = ((_at_any_time(one, chance), one) for one in lessons)
    cut = [(cutter.cut(varied(tokens, chance) if vary else tokens), one) for tokens, one in told]
    cut.sort(key=lambda pair: len(pair[0].ids) + 3 * chance.random())
    groups = [cut[at : at + BATCH] for at in range(0, len(cut), BATCH)]
    for group in chance.sample(groups, len(groups)):
        size = len(group), max(len(pieces.ids) for pieces, _ in group)
        inputs = torch.zeros(3, *size, dtype=torch.long)
        people = torch.zeros(size, dtype=torch.bool)
        labels = torch.zeros(len(group), SLOTS, len(LABELS), dtype=torch.bool)
        places = torch.zeros(len(group), SLOTS * 2, size[1], dtype=torch.bool)
        for row, (pieces, lesson) in enumerate(group):
            inputs[:, row, : len(pieces.ids)] = torch.tensor(pieces[:3])
            named = [
                at for at, token in zip(pieces.starts, lesson.tokens, strict=True) if token.person
            ]
            people[row, [0, *named, pieces.starts[-1]]] = True
            for slot, wanted in enumerate(lesson.slots):
                labels[row, slot, [LABELS.index(label) for label in wanted.labels]] = True
                for role, found in enumerate((wanted.actors, wanted.targets)):
                    places[row, 2 * slot + role, [pieces.starts[at] for at in found]] = True
        yield inputs, people, labels, places


def _matched(network: Network, game: Matching, cutter: Cutter, chance: random.Random) -> Tensor:
    """The loss on one game. Its texts go through in a few groups of like length."""
    texts = [*game.moves, *(tokens for tokens, _ in game.lines)]
    cut = [cutter.cut(varied(tokens, chance)) for tokens in texts]
    order = sorted(range(len(cut)), key=lambda at: len(cut[at].ids))
    found = []
    for group in (order[at : at + BATCH // 2] for at in range(0, len(order), BATCH // 2)):
        inputs = torch.zeros(3, len(group), len(cut[group[-1]].ids), dtype=torch.long)
        for row, at in enumerate(group):
            inputs[:, row, : len(cut[at].ids)] = torch.tensor(cut[at][:3])
        found.append(network.gists(*inputs))
    back, moves = torch.tensor(order).argsort(), len(game.moves)
    gists, no_move = (torch.cat(parts)[back] for parts in zip(*found, strict=True))
    near = MATCH * (gists[moves:] @ gists[:moves].T - USUAL_MATCH)
    scores = torch.cat([near, no_move[moves:, None]], 1)
    wanted = torch.tensor([answer for _, answer in game.lines])
    return torch.nn.functional.cross_entropy(scores, wanted, label_smoothing=SMOOTHING)


def _labelled(network: Network, batch: tuple[Tensor, ...]) -> Tensor:
    inputs, people, labels, places = batch
    scores, pointers = network(*inputs)
    loss = _missed(scores, labels) - SMOOTHING * scores[:, 0].log_softmax(-1).mean()
    return loss + 0.5 * _missed(pointers.masked_fill(~people[:, None], -1e4), places)


def _missed(scores: Tensor, right: Tensor) -> Tensor:
    """How unlikely it is that any right answer is given; nothing, where none is known."""
    any_right = scores.log_softmax(-1).masked_fill(~right, -1e4).logsumexp(-1)
    return -(any_right * right.any(-1)).sum() / len(scores)


def _step(network: Network, optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
    optimiser.step()


def _save(network: Network, adapter: Path) -> None:
    save_file(network.adapter(), adapter, {"labels": " ".join(LABELS)})


def train(
    encoder: Path,
    lessons: Sequence[Lesson],
    games: Sequence[Matching],
    work: Path,
    *,
    seed: int,
    epochs: int,
    start: Path | None = None,
) -> Path:
    """Each epoch leaves a checkpoint in `work`, and a stopped run goes on from the last."""
    torch.manual_seed(seed)
    network, cutter = Network(encoder), Cutter(encoder)
    if start:
        network.start_from(start)
    rate = RATE / 2 if start else RATE
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.01, fused=True)
    each = GAME_PASSES * len(games) // epochs
    steps = -(-len(lessons) // BATCH) + each
    for epoch in range(epochs):
        checkpoint = work / f"epoch-{epoch + 1}.safetensors"
        if checkpoint.exists():
            for name, value in load_file(checkpoint).items():
                network.own[name].data = value
            continue
        chance, total = random.Random(f"{seed} {epoch}"), 0.0
        due = [games[at % len(games)] for at in range(epoch * each, (epoch + 1) * each)]
        tasks: list[tuple[Tensor, ...] | Matching] = [*_batches(lessons, cutter, chance), *due]
        for step, task in enumerate(chance.sample(tasks, len(tasks)), epoch * steps):
            done = (step + 1) / (steps * epochs)
            optimiser.param_groups[0]["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            if isinstance(task, Matching):
                loss = _matched(network, task, cutter, chance)
            else:
                loss = _labelled(network, task)
            _step(network, optimiser, loss)
            total += loss.item()
        save_file({name: value.detach() for name, value in network.own.items()}, checkpoint)
        print(f"epoch {epoch + 1}: loss {total / steps:.3f}", flush=True)
    _save(network, work / "adapter.safetensors")
    return work / "adapter.safetensors"


def _is_doubted(model: Encoder, lesson: Lesson) -> bool:
    opinion = model.opinion(lesson.tokens)
    return any(
        said.of(wanted.labels) < SURE
        or (wanted.actors and sum(said.actors.get(at, 0) for at in wanted.actors) < SURE)
        for said, wanted in zip((opinion.first, opinion.second), lesson.slots, strict=True)
    )


def polish(
    encoder: Path, adapter: Path, pinned: Sequence[Lesson], others: Sequence[Lesson], *, seed: int
) -> None:
    """Repeats the pinned lines that it still doubts, among enough others to forget nothing."""
    torch.manual_seed(seed)
    network, cutter, chance = Network(encoder), Cutter(encoder), random.Random(seed)
    network.start_from(adapter)
    model = Encoder(encoder, adapter)
    doubted = [one for one in pinned if _is_doubted(model, one)]
    print(f"{len(doubted)} pinned lines are doubted", flush=True)
    rest = chance.sample([*pinned, *others], 2 * REPEATS * len(doubted))
    batches = list(_batches(REPEATS * doubted + rest, cutter, chance, vary=False))
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = RATE / 6 * min((step + 1) / 20, 1 - step / len(batches))
        _step(network, optimiser, _labelled(network, batch))
    _save(network, adapter)
