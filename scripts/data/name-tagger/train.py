"""Train a tagger: train.py WORK_DIRECTORY CORPORA en|zh MILLIONS_OF_TOKENS OUTPUT."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

import examples
import numpy as np
import torch
from network import Network
from tokens import Array, tokens_of
from torch import Tensor
from torch.nn import functional

BATCH = 2048
N_FREQUENT = 5000
IGNORED = -100
GATE_WEIGHT = 25.0  # of a name that the gate misses, against a token that it picks for nothing
CAPITAL, MARK = 4, 1  # shapes


class Vocabulary:
    def __init__(self, work: Path, language: str) -> None:
        stored = np.load(work / f"vectors-{language}.npz")
        self.keys: Array = stored["keys"]
        self.vectors = functional.pad(torch.from_numpy(stored["vectors"]), (0, 0, 1, 0))

    def numbers(self, keys: Array) -> Array:
        """From 1; 0 for an unknown word."""
        at = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[at] == keys, at + 1, 0)


def labelled(work: Path, language: str, source: examples.Source) -> tuple[Array, Array]:
    """The tokens of many examples, and their tags. Some follow one another in one text."""
    texts, spans, length = [""], [], 0
    for _ in range(10000):
        text, own = source()
        spans += [(length + start, length + end, kind) for start, end, kind in own if kind != "M"]
        texts[-1] += text
        length += len(text)
        if random.random() < 0.3:
            texts[-1] = texts[-1][:-1] + texts[-1][-1].replace("\n", " ")
            texts.append("")
    tokens = tokens_of(work, language, texts).copy()
    is_end = tokens["start"] < 0
    text_starts = np.cumsum([0, *map(len, texts)])
    number = np.cumsum(is_end)
    starts = np.where(is_end, 0, tokens["start"]) + text_starts[number]
    ends = starts + tokens["length"]

    tags = np.zeros(len(tokens), np.int64)
    is_mark = (tokens["features"][:, 0] & 15 <= MARK).tolist()
    firsts = np.searchsorted(ends, [span[0] for span in spans], "right").tolist()
    lasts = (np.searchsorted(starts, [span[1] for span in spans]) - 1).tolist()
    for (start, end, kind), first, last in zip(spans, firsts, lasts):
        if first > last:
            continue
        if kind == "?" or starts[first] < start or ends[last] > end + 1:
            tags[first : last + 1] = IGNORED
            continue
        last -= is_mark[last] and last > first
        base = 4 * "PLO".index(kind)
        tags[first : last + 1] = base + 2
        tags[first], tags[last] = base + 1, base + 3 + (first == last)
    repeats = np.where(is_end, 4, 1)
    return tokens.repeat(repeats), tags.repeat(repeats)


def batches(work: Path, language: str, source: examples.Source, vocabulary: Vocabulary) -> Iterator[list[Tensor]]:
    while True:
        tokens, tags = labelled(work, language, source)
        words, features = vocabulary.numbers(tokens["keys"]), tokens["features"].astype(np.int64)
        # Most names in real news are in no list, so the network must learn to do without.
        if language == "en":
            hidden = (features[:, 0] & 15 >= CAPITAL) & (np.random.random(len(tags)) < np.where(tags > 0, 0.07, 0.01))
            words[hidden], features[hidden, 1:6] = 0, 0
        else:
            words[np.random.random(len(tags)) < 0.05, 1] = 0
        columns = [torch.from_numpy(column) for column in (words, features, tags)]
        for start in range(0, len(tags) - BATCH, BATCH):
            yield [column[start : start + BATCH] for column in columns]


def main(work: Path, corpora: Path, language: str, millions: float, output: Path) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(1)
    vocabulary = Vocabulary(work, language)
    source = examples.english(work, corpora) if language == "en" else examples.chinese(work, corpora)
    seen = np.concatenate([labelled(work, language, source)[0]["keys"].ravel() for _ in range(2)])
    counts = np.bincount(vocabulary.numbers(seen))[1:]
    network = Network(
        language, vocabulary.vectors, torch.from_numpy(np.argsort(-counts, kind="stable")[:N_FREQUENT] + 1)
    )

    n_steps = int(millions * 1e6 / BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 5e-3, n_steps, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    totals = torch.zeros(3)
    for step, (words, features, tags) in zip(range(1, n_steps + 1), batches(work, language, source, vocabulary)):
        with torch.autocast("cpu", torch.bfloat16):
            gate, picked, scores = network(words, features)
        weights = torch.where(tags > 0, GATE_WEIGHT, (tags == 0).float())
        gate_loss = functional.binary_cross_entropy_with_logits(gate.float(), (tags > 0).float(), weights)
        tag_loss = functional.cross_entropy(scores.float(), tags[picked], reduction="sum") / BATCH
        optimiser.zero_grad()
        torch.autograd.backward(tag_loss + 0.15 * gate_loss)
        optimiser.step()
        schedule.step()
        network.keep_in_range()
        totals += torch.tensor([tag_loss.item(), gate_loss.item(), len(picked) / BATCH])
        if step % 500 == 0:
            print("step {}: tags {:.3f}, gate {:.3f}, picked {:.2f}".format(step, *totals / 500), flush=True)
            totals.zero_()
    network.write(output, vocabulary.keys)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], float(sys.argv[4]), Path(sys.argv[5]))
