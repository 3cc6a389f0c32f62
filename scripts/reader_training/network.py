"""The multilingual MiniLM in PyTorch, with a row of answers for each token, and its training."""

import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from reader_training.targets import UNKNOWN, Target
from tinytalk.language.learned.labels import HEADS, Mark
from tinytalk.language.learned.tokens import Role

WIDTH, ATTENTION_HEADS, LAYERS = 384, 12, 12

_LOWEST = 3
_DROPOUT = 0.1
_TOKENS_A_BATCH = 1100
_UNSEEN, _MASK = 0.05, 250001
_HEAVIER = {Mark.BEGINS: 4.0, Mark.SUBJECT: 1.5, Mark.LEANS: 2.0, Mark.NOT_NOW: 1.5, Mark.UNWANTED: 4.0}
_MARK_WEIGHTS = torch.tensor([_HEAVIER.get(mark, 0.7) for mark in Mark])


def _linear(weights: dict[str, torch.Tensor], *names: str) -> nn.Linear:
    matrix, bias = (torch.cat([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
    layer = nn.Linear(matrix.shape[1], matrix.shape[0])
    layer.load_state_dict({"weight": matrix, "bias": bias})
    return layer


def _norm(weights: dict[str, torch.Tensor], name: str) -> nn.LayerNorm:
    layer = nn.LayerNorm(WIDTH, eps=1e-12)
    layer.load_state_dict({part: weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return layer


def _dropped(states: torch.Tensor) -> torch.Tensor:
    """Dropout with one mask for all of a text's tokens, since random numbers are slow on a CPU."""
    return states * functional.dropout(torch.ones_like(states[:, :1]), _DROPOUT)


class Layer(nn.Module):
    def __init__(self, weights: dict[str, torch.Tensor], at: str) -> None:
        super().__init__()
        self.asking = _linear(weights, *(f"{at}.attention.self.{name}" for name in ("query", "key", "value")))
        self.heard = _linear(weights, f"{at}.attention.output.dense")
        self.first_norm = _norm(weights, f"{at}.attention.output")
        self.up, self.down = _linear(weights, f"{at}.intermediate.dense"), _linear(weights, f"{at}.output.dense")
        self.second_norm = _norm(weights, f"{at}.output")

    def forward(self, states: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        query, key, value = self.asking(states).unflatten(-1, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        # PyTorch's fused attention takes longer to differentiate on a CPU than all the rest of the layer.
        scores = (query @ key.mT / query.shape[-1] ** 0.5).masked_fill(~present[:, None, None], -1e4)
        heard = scores.softmax(-1) @ value
        states = self.first_norm(states + _dropped(self.heard(heard.transpose(1, 2).flatten(2))))
        return self.second_norm(states + _dropped(self.down(functional.gelu(self.up(states)))))


class Network(nn.Module):
    def __init__(self, checkpoint: Path) -> None:
        super().__init__()
        weights = load_file(checkpoint)
        self.table = weights["embeddings.word_embeddings.weight"]
        places = weights["embeddings.position_embeddings.weight"]
        self.places = places + weights["embeddings.token_type_embeddings.weight"][0]
        self.roles = nn.Embedding.from_pretrained(0.02 * torch.randn(len(Role), WIDTH), freeze=False)
        self.roles.weight.data[Role.MESSAGE] = 0
        self.norm = _norm(weights, "embeddings")
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{at}") for at in range(LAYERS))
        self.answers = nn.Linear(WIDTH, sum(map(len, HEADS)))

    def freeze_the_lowest(self) -> None:
        """Once they have adapted, they have little left to learn, and a step without them is quicker."""
        for part in (self.norm, *self.layers[:_LOWEST]):
            part.requires_grad_(False)

    def forward(self, ids: torch.Tensor, roles: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        states = self.norm(self.table[ids] + self.places[: ids.shape[1]] + self.roles(roles))
        for layer in self.layers:
            states = layer(states, present)
        return self.answers(states).float()


def batches(targets: Sequence[Target], chance: Random) -> list[list[Target]]:
    """Of like length, so that little is padding."""
    found: list[list[Target]] = [[]]
    for target in sorted(targets, key=lambda each: (_padded_length([each]), chance.random())):
        if (len(found[-1]) + 1) * _padded_length([target]) > _TOKENS_A_BATCH:
            found.append([])
        found[-1].append(target)
    chance.shuffle(found)
    return found


def fit(network: Network, steps: Sequence[list[Target]], rate: float) -> None:
    new = [*network.answers.parameters(), *network.roles.parameters()]
    known = [each for each in network.parameters() if all(each is not other for other in new)]
    groups = [{"params": known}, {"params": new, "lr": 8 * rate}]
    optimiser = torch.optim.AdamW(groups, lr=rate, betas=(0.9, 0.98), fused=True)
    pace = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda at: min((at + 1) / 60, 1.0, 1.5 * (1 - at / len(steps))))
    started, losses = time.monotonic(), []
    for at, batch in enumerate(steps, 1):
        loss = _loss(network, batch)
        loss.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        pace.step()
        losses.append(loss.detach().numpy())
        if at % 100 == 0:
            print(
                f"{at}/{len(steps)} {time.monotonic() - started:.0f} s", np.mean(losses[-100:], 0).round(3), flush=True
            )


def _padded_length(batch: Sequence[Target]) -> int:
    """Few distinct shapes, since a kernel is built for each."""
    longest = max(len(each.tokens.ids) for each in batch)
    step = 4 if longest < 64 else 16
    return longest + -longest % step


def _loss(network: Network, batch: list[Target]) -> torch.Tensor:
    length = _padded_length(batch)

    def stacked(rows: list, fill: int) -> torch.Tensor:
        arrays = [np.asarray(row) for row in rows]
        padding = [[(0, length - len(each))] + [(0, 0)] * (each.ndim - 1) for each in arrays]
        return torch.from_numpy(
            np.stack([np.pad(a, p, constant_values=fill) for a, p in zip(arrays, padding, strict=True)])
        )

    ids, roles = stacked([each.tokens.ids for each in batch], 1), stacked([each.tokens.roles for each in batch], 0)
    present, weight = ids != 1, stacked([each.weight for each in batch], 0)
    effects = torch.tensor([each.effect for each in batch])
    unseen = (torch.rand(ids.shape) < _UNSEEN) & (weight > 0) & (ids > 0)
    with torch.autocast("cpu", torch.bfloat16):
        answers = network(ids.masked_fill(unseen, _MASK), roles, present)
    kind, about, slot, marks, effect = answers.split([len(head) for head in HEADS], -1)

    def missed(logits: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
        return functional.cross_entropy(logits.movedim(-1, 1), right, ignore_index=UNKNOWN, reduction="none")

    right = stacked([each.marks for each in batch], UNKNOWN)
    marked = functional.binary_cross_entropy_with_logits(marks, right.clamp(min=0).float(), reduction="none")
    by_token = [
        kind.logsumexp(-1) - kind.masked_fill(~stacked([each.kinds for each in batch], 1), -1e4).logsumexp(-1),
        0.5 * missed(about, stacked([each.about for each in batch], UNKNOWN)),
        0.7 * missed(slot, stacked([each.slot for each in batch], UNKNOWN)),
        (marked * (right != UNKNOWN)) @ _MARK_WEIGHTS,
    ]
    pooled = (effect * present[..., None]).sum(1) / present.sum(1, keepdim=True)
    return torch.stack([*((each * weight).sum() for each in by_token), 6 * missed(pooled, effects).sum()]) / 100
