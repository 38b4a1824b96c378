"""The network of ingest/analyse/names/tagger.c, in floating point, and its file format."""

from pathlib import Path

import numpy as np
import torch
from tokens import Array
from torch import Tensor, nn
from torch.nn import functional

WIDTH, N_TAGS, MAX_GAP, ROW_BITS = 64, 13, 5, 14
REACH = (1, 2, 4, 1, 1)
UNIT = 32  # what 1 becomes in a state, a row, the gate and the last layer
WEIGHT_UNIT = 128
MAX_STATE = 127 / UNIT
N_AFFIXES = 1024
DOUBT = {"en": 0, "zh": 1}  # taken from the score of "no name": real names are odder than generated ones


def bits(count: int) -> Tensor:
    return (torch.arange(1 << count)[:, None] >> torch.arange(count) & 1).float()


def rounded(values: Tensor, unit: int) -> Array:
    return np.asarray((values * unit).round().clamp(-127, 127).to(torch.int8))


class Network(nn.Module):  # type: ignore[misc]  # types are checked without torch
    def __init__(self, language: str, vectors: Tensor, frequent: Tensor) -> None:
        """vectors[0] stands for no word. The words `frequent` also get a vector of their own."""
        super().__init__()
        self.vectors, self.frequent, self.doubt = vectors, frequent, DOUBT[language]
        self.own_row = torch.zeros(len(vectors), dtype=torch.long)
        self.own_row[frequent] = torch.arange(1, len(frequent) + 1)
        self.own = nn.Parameter(torch.zeros(len(frequent) + 1, WIDTH))
        self.project = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(vectors.shape[1], 192), nn.ReLU(), nn.Linear(192, WIDTH)
        )

        # The row for a feature's value is the sum of those for its parts.
        shapes = torch.cat([torch.eye(16).repeat(16, 1), bits(4).repeat_interleave(16, 0)], 1)
        self.parts = [shapes, bits(8), bits(8), bits(8), bits(9), torch.eye(8)]
        self.parts += [torch.eye(16), torch.zeros(1, 1)] if language == "zh" else []
        self.features = nn.Parameter(torch.randn(sum(part.shape[1] for part in self.parts), WIDTH) * 0.25)
        self.affixes = nn.Parameter(torch.zeros(8 - len(self.parts), N_AFFIXES, WIDTH))
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in REACH[1:])
        self.layers.append(nn.Linear(3 * WIDTH, N_TAGS))
        self.gate = nn.Linear(WIDTH, 1)

    def word_rows(self, words: Tensor) -> Tensor:
        rows: Tensor = self.project(self.vectors[words].float()) + self.own.index_select(0, self.own_row[words])
        return rows.clamp(-MAX_STATE, MAX_STATE) * (words > 0)[:, None]

    def apply_layer(self, number: int, states: Tensor, at: Tensor | None = None) -> Tensor:
        reach = REACH[number]
        if at is None:
            beside = torch.cat([states.roll(reach, 0), states, states.roll(-reach, 0)], 1)
        else:
            places = (at[:, None] + torch.tensor([-reach, 0, reach])) % len(states)
            beside = states.index_select(0, places.flatten()).view(len(at), -1)
        sums: Tensor = self.layers[number](beside)
        return sums

    def forward(self, words: Tensor, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Returns the gate's score for each token, the tokens that it picks, and their tags' scores."""
        distinct, where = words.unique(return_inverse=True)
        rows = self.word_rows(distinct)
        states = torch.cat([part[features[:, i]] for i, part in enumerate(self.parts)], 1) @ self.features
        for column in where.T if len(self.affixes) == 0 else where.T[:1]:
            states = states + rows.index_select(0, column)
        for table, column in zip(self.affixes, features.T[len(self.parts) :]):
            states = states + table.index_select(0, column)
        states = functional.hardtanh(states, 0, MAX_STATE)
        states = functional.hardtanh(states + self.apply_layer(0, states), 0, MAX_STATE)

        gate = self.gate(states)[:, 0]
        fired = (gate.detach() > 0).float()[None]
        near = functional.max_pool1d(functional.pad(fired, (MAX_GAP, MAX_GAP)), MAX_GAP + 1, 1)
        at = (functional.max_pool1d(-near, MAX_GAP + 1, 1)[0] < 0).nonzero()[:, 0]
        for number in range(1, len(REACH) - 1):
            changed = states.index_select(0, at) + self.apply_layer(number, states, at)
            states = states.index_copy(0, at, functional.hardtanh(changed, 0, MAX_STATE))
        return gate, at, self.apply_layer(len(REACH) - 1, states, at)

    def keep_in_range(self) -> None:
        for layer in self.layers[:-1]:
            layer.weight.data.clamp_(-127 / WEIGHT_UNIT, 127 / WEIGHT_UNIT)

    def shared_rows(self, room: int) -> tuple[Tensor, Tensor]:
        """Frequent words keep their rows; the others share the rest, by k-means. Returns each word's too."""
        rows = torch.cat([self.word_rows(part) for part in torch.arange(len(self.vectors)).split(8192)])
        rare = (self.own_row == 0).nonzero()[1:, 0]
        centres = rows[rare[torch.randperm(len(rare))[: room - len(self.frequent) - 1]]]
        for _ in range(3):
            halves = centres.square().sum(1) / 2
            nearest = torch.cat([torch.addmm(-halves, part, centres.T).argmax(1) for part in rows[rare].split(512)])
            centres = centres.index_reduce(0, nearest, rows[rare], "mean", include_self=False)
        row_of = self.own_row.clone()
        row_of[rare] = nearest + len(self.frequent) + 1
        return torch.cat([rows[:1], rows[self.frequent], centres]), row_of

    def write(self, path: Path, keys: Array) -> None:
        """As struct NewsTaggerModel."""
        self.eval().requires_grad_(False)
        self.layers[-1].bias[0] -= self.doubt
        tables = [part @ own for part, own in zip(self.parts, self.features.split([p.shape[1] for p in self.parts]))]
        tables += list(self.affixes)
        word_rows, row_of = self.shared_rows(12_000)
        starts = np.cumsum([len(table) for table in (word_rows, *tables)])

        slots = [0] * (len(keys) * 10 // 7)
        for row, key in sorted(zip(row_of[1:].tolist(), keys.tolist())):
            at = (key >> 32) * len(slots) >> 32
            while slots[at]:
                at = (at + 1) % len(slots)
            slots[at] = key & (1 << 32) - (1 << ROW_BITS) | row

        header = [starts[-1], len(slots), round(self.gate.bias.item() * UNIT * UNIT), *starts[:-1], *REACH]
        pieces = [np.array(header, "<i4"), rounded(self.gate.weight, UNIT)]
        for layer in self.layers:
            unit = UNIT if layer is self.layers[-1] else WEIGHT_UNIT
            spare = WIDTH - layer.out_features
            weights = rounded(functional.pad(layer.weight, (0, 0, 0, spare)), unit)
            bias = functional.pad(layer.bias, (0, spare)) * UNIT * unit + WEIGHT_UNIT // 2  # the program rounds down
            pieces += [weights.reshape(WIDTH, -1, 4).transpose(1, 0, 2), np.asarray(bias.round()).astype("<i4")]
        pieces += [rounded(torch.cat([word_rows, *tables]), UNIT), np.array(slots, "<u4")]
        path.write_bytes(b"".join(piece.tobytes() for piece in pieces))
