"""The two open taggers that label the training text. Each gives (start, end, kind) for each name."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

Span = tuple[int, int, str]  # kinds: P person, L place, O organisation, M any other name


def batches(lengths: list[int], room: int) -> Iterator[list[int]]:
    """Indices in groups of like length, so that little is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > room:
            yield batch
            batch = []
        batch.append(index)
    yield batch


class Bert:
    """dslim/bert-base-NER (MIT)."""

    NAME = "dslim/bert-base-NER"

    def __init__(self) -> None:
        from transformers import AutoModelForTokenClassification, AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(self.NAME)
        self.model = AutoModelForTokenClassification.from_pretrained(self.NAME).eval().bfloat16()

    def tag(self, texts: list[str]) -> list[list[Span]]:
        coded = self.tokenizer(texts, truncation=True, max_length=512)
        found: list[list[Span]] = [[] for _ in texts]
        for batch in batches([len(ids) for ids in coded.input_ids], 1500):
            padded = self.tokenizer.pad({"input_ids": [coded.input_ids[i] for i in batch]}, return_tensors="pt")
            for index, best in zip(batch, self.model(**padded).logits.argmax(2).tolist()):
                spans, last_word, inside = found[index], None, False
                for word, (start, end), label in zip(coded[index].word_ids, coded[index].offsets, best):
                    tag = self.model.config.id2label[label]
                    if word is None:
                        continue
                    goes_on = inside and tag[:3] == "I-" + spans[-1][2]
                    if inside and (word == last_word or goes_on):
                        spans[-1] = (spans[-1][0], end, spans[-1][2])
                    elif word != last_word and (inside := tag != "O"):
                        spans.append((start, end, tag[2]))
                    last_word = word
        return found


class Lac:
    """Baidu's LAC 2.1 (Apache-2.0), run from the weights in its source package."""

    KINDS = {8: "P", 9: "L", 10: "O", 11: "M", 12: "M"}  # by tag number // 2
    WIDTH = 128

    def __init__(self, directory: Path) -> None:
        self.directory = directory / "LAC/lac_model"
        self.ids = {word: int(number) for number, word in self.rows("word.dic", "\t")}
        self.narrow = {wide: narrow for wide, narrow in self.rows("q2b.dic", "\t")}
        self.words = {word for word, _ in self.rows("small_seg.dic", " ")} | set(self.ids)
        self.vectors = self.weights("word_emb", max(self.ids.values()) + 1, self.WIDTH)

    def rows(self, name: str, separator: str) -> list[list[str]]:
        lines = (self.directory / "conf" / name).read_text(encoding="utf-8").split("\n")
        return [row for line in lines if len(row := line.split(separator)) == 2]

    def weights(self, name: str, *shape: int) -> torch.Tensor:
        """Paddle's files hold a header and then the floats."""
        data = (self.directory / "model" / name).read_bytes()[-4 * math.prod(shape) :]
        return torch.from_numpy(np.frombuffer(data, "<f4").reshape(shape).copy())

    def units(self, text: str) -> list[str]:
        """The fewest words that cover the text; one with no vector is read by its characters."""
        best = [(0, 0)] * (len(text) + 1)
        for at in range(len(text) - 1, -1, -1):
            ends = (end for end in range(at + 2, min(at + 7, len(text) + 1)) if text[at:end] in self.words)
            best[at] = max((best[end][0] - 1, end) for end in (at + 1, *ends))
        units: list[str] = []
        at = 0
        while at < len(text):
            latin = re.match("[a-zA-Z0-9]+", text[at : at + 30]) if text[at] < "\x80" else None
            word = latin[0] if latin else text[at : best[at][1]]
            units += [word] if word in self.ids else word
            at += len(word)
        return units

    def recur(self, inputs: torch.Tensor, live: torch.Tensor, number: int) -> torch.Tensor:
        """One GRU over [time, batch, width]. The odd ones run backwards."""
        width = self.WIDTH
        bias = self.weights(f"fc_{number}.b_0", 3 * width) + self.weights(f"gru_{number}.b_0", 3 * width)
        mixed = inputs @ self.weights(f"fc_{number}.w_0", inputs.shape[2], 3 * width).bfloat16() + bias.bfloat16()
        both = self.weights(f"gru_{number}.w_0", 3 * width * width).bfloat16()
        gates, candidate = both[: 2 * width * width].view(width, -1), both[2 * width * width :].view(width, -1)
        state = torch.zeros(inputs.shape[1], width, dtype=torch.bfloat16)
        states = torch.empty(len(inputs), *state.shape, dtype=torch.bfloat16)
        for at in range(len(inputs))[:: -1 if number % 2 else 1]:
            update, reset = torch.addmm(mixed[at, :, : 2 * width], state, gates).sigmoid_().chunk(2, 1)
            new = torch.addmm(mixed[at, :, 2 * width :], reset * state, candidate).tanh_()
            states[at] = state = torch.lerp(state, new, update) * live[at]
        return states

    def best_tags(self, ids: torch.Tensor, live: torch.Tensor) -> list[list[int]]:
        layer = self.vectors[ids].bfloat16()
        for first in (0, 2):
            layer = torch.cat([self.recur(layer, live, number) for number in (first, first + 1)], 2)
        scores = layer.float() @ self.weights("fc_4.w_0", 2 * self.WIDTH, 49) + self.weights("fc_4.b_0", 49)
        chain = self.weights("crfw", 51, 49)
        totals = [scores[0] + chain[0]]
        for at in range(1, len(ids)):
            stepped = (totals[-1][:, :, None] + chain[2:]).amax(1) + scores[at]
            totals.append(torch.where(live[at], stepped, totals[-1]))
        tags = [(totals[-1] + chain[1]).argmax(1)]
        for at in range(len(ids) - 1, 0, -1):
            before = (totals[at - 1] + chain[2:].T[tags[-1]]).argmax(1)
            tags.append(torch.where(live[at, :, 0], before, tags[-1]))
        rows: list[list[int]] = torch.stack(tags[::-1], 1).tolist()
        return rows

    def tag(self, texts: list[str]) -> list[list[Span]]:
        cut = [self.units(text) for text in texts]
        found: list[list[Span]] = [[] for _ in texts]
        for batch in batches([len(units) for units in cut], 12000):
            rows = [[self.ids.get(self.narrow.get(u, u), self.ids["OOV"]) for u in cut[i]] for i in batch]
            ids = torch.tensor([row + [-1] * (len(rows[-1]) - len(row)) for row in rows]).T
            for index, tags in zip(batch, self.best_tags(ids, (ids >= 0)[:, :, None])):
                spans, at = found[index], 0
                for unit, tag in zip(cut[index], tags):
                    kind = self.KINDS.get(tag // 2)
                    if kind and tag % 2 and spans and spans[-1][1] == at:
                        spans[-1] = (spans[-1][0], at + len(unit), kind)
                    elif kind:
                        spans.append((at, at + len(unit), kind))
                    at += len(unit)
        return found
