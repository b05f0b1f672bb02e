"""The encoder in PyTorch, frozen, with a low-rank adapter on every linear layer, and the heads.

grammar/model/encoder.py does the same sums in NumPy.
"""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from grammar.model.encoder import HEADS, LAYERS, LINEAR, WIDTH
from grammar.model.labels import LABELS, SLOTS
from grammar.model.masking import HINTS, Mark

RANK, DROPOUT, HINT_SCALE = 48, 0.1, 0.3
_FAMILIES = [LABELS.index(label.partition(".")[0]) for label in LABELS]


class Network(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.base = load_file(folder / "model.safetensors")
        own = {
            "marks": torch.zeros(len(Mark), WIDTH),
            "hints": torch.zeros(HINTS, WIDTH),
            "families": torch.zeros(len(LABELS), WIDTH),
            "pooling": torch.randn(SLOTS, WIDTH) * 0.02,
            "labels.weight": torch.randn(len(LABELS), WIDTH) * 0.01,
            "labels.bias": torch.zeros(SLOTS, len(LABELS)),
            "pointers": torch.randn(SLOTS * 2, WIDTH) * 0.02,
            "gist.pooling": torch.zeros(1, WIDTH),
            "gist.weight": torch.zeros(WIDTH + 1, WIDTH),
        }
        for name in (f"encoder.layer.{n}.{part}" for n in range(LAYERS) for part in LINEAR):
            rows, columns = self.base[f"{name}.weight"].shape
            own[f"{name}.down"] = torch.randn(RANK, columns) / columns**0.5
            own[f"{name}.up"] = torch.zeros(rows, RANK)
        # Biases and layer norms are few enough to train whole.
        small = (name for name in self.base if "LayerNorm" in name or name.endswith("bias"))
        own |= {name: self.base[name].clone() for name in small if "pooler" not in name}
        self.own = {name: nn.Parameter(value) for name, value in own.items()}
        self.listed = nn.ParameterList(self.own.values())
        # A processor with bfloat16 trains about three times as fast in it.
        self.halved = torch.cpu.get_capabilities().get("avx512_bf16", False)
        for name in (name for name in own if name.endswith(".up") and self.halved):
            weight = name.removesuffix("up") + "weight"
            self.base[weight] = self.base[weight].bfloat16()

    def _linear(self, name: str, x: Tensor) -> Tensor:
        own, flat = self.own, x.flatten(0, 1).to(self.base[f"{name}.weight"].dtype)
        plain = functional.linear(flat, self.base[f"{name}.weight"], own[f"{name}.bias"])
        narrow = functional.linear(flat, own[f"{name}.down"])
        return torch.addmm(plain, narrow, own[f"{name}.up"].T).view(*x.shape[:2], -1)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self.own[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (WIDTH,), weight, bias, 1e-12)

    def _thinned(self, x: Tensor) -> Tensor:
        """Dropout that is shared along the line, since drawing a number a value is slow."""
        return x * functional.dropout(torch.ones(len(x), 1, WIDTH), DROPOUT, self.training)

    def _layer(self, name: str, x: Tensor, padding: Tensor) -> Tensor:
        same = x.bfloat16() if self.halved else x
        query, key, value = (
            self._linear(f"{name}.{part}", same).view(*x.shape[:2], HEADS, -1).transpose(1, 2)
            for part in LINEAR[:3]
        )
        scores = query @ key.transpose(2, 3) / (WIDTH // HEADS) ** 0.5 + padding[:, None, None]
        attended = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        x = x + self._thinned(self._linear(f"{name}.attention.output.dense", attended))
        x = self._norm(f"{name}.attention.output", x)
        wide = functional.gelu(self._linear(f"{name}.intermediate.dense", x))
        x = x + self._thinned(self._linear(f"{name}.output.dense", wide))
        return self._norm(f"{name}.output", x)

    def _labels(self) -> Tensor:
        """A rare label learns from the rest of its family."""
        return self.own["labels.weight"] + self.own["families"][_FAMILIES]

    def adapter(self) -> dict[str, Tensor]:
        """What the product needs."""
        own: dict[str, Tensor] = {**self.own, "labels.weight": self._labels()}
        own["hints"] = own["hints"] * HINT_SCALE
        return {name: value.detach().half() for name, value in own.items() if name != "families"}

    def start_from(self, adapter: Path) -> None:
        for name, value in load_file(adapter).items():
            self.own[name].data = value.float() / (HINT_SCALE if name == "hints" else 1)

    def gists(self, ids: Tensor, marks: Tensor, hints: Tensor) -> tuple[Tensor, Tensor]:
        """A vector that lies near that of the move which fits, and the score of no move at all."""
        x, padding = self._encoded(ids, marks, hints)
        pooled = ((self.own["gist.pooling"] @ x + padding).softmax(-1) @ x.transpose(1, 2))[:, 0]
        turned = pooled @ self.own["gist.weight"].T
        return functional.normalize(pooled + turned[:, 1:]), turned[:, 0]

    def forward(self, ids: Tensor, marks: Tensor, hints: Tensor) -> tuple[Tensor, Tensor]:
        """Scores of each slot's labels, and of each piece as each slot's actor and target."""
        own, (x, padding) = self.own, self._encoded(ids, marks, hints)
        pooled = (own["pooling"] @ x + padding).softmax(-1) @ x.transpose(1, 2)
        return pooled @ self._labels().T + own["labels.bias"], own["pointers"] @ x

    def _encoded(self, ids: Tensor, marks: Tensor, hints: Tensor) -> tuple[Tensor, Tensor]:
        base, own = self.base, self.own
        padding = (ids == 0) * -1e4
        x = base["embeddings.word_embeddings.weight"][ids] + own["marks"][marks]
        x = x + functional.embedding(hints, own["hints"] * HINT_SCALE, padding_idx=0)
        x = x + base["embeddings.position_embeddings.weight"][: ids.shape[1]]
        x = self._norm("embeddings", x + base["embeddings.token_type_embeddings.weight"][0])
        x = self._thinned(x)
        with torch.autocast("cpu", enabled=self.halved):
            for layer in range(LAYERS):
                x = self._layer(f"encoder.layer.{layer}", x, padding)
        return x.float().transpose(1, 2), padding[:, None]
