"""Write English news-like text with GPT-2: sample_english.py OUTPUT N_BATCHES.

Little news is openly licensed, so most of what the teacher labels is sampled here, from openings
that spread it over countries and desks.
"""

import json
import random
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "openai-community/gpt2"
PLACES = Path(__file__).parents[3] / "ingest/data/names/places.tsv"
BATCH, OPENING, LENGTH, CHOICES = 192, 7, 80, 60
OPENINGS = """\
{CITY} (Reuters) - {country}'s
{CITY}, {country} (AP) — The
{CITY}, March 3 (Reuters) - Shares of
{CITY} (AFP) - President of {country}
{city}, {country} – The Minister of
{city} — Police in {country} said on
The government of {country} and the United Nations
The {people} opposition leader, speaking in {city},
The {people} central bank and the Ministry of
{people} company said on Tuesday it had agreed to buy
{people} club signed the former {city} striker
{people} champions beat {city} 2-1 on
According to the {people} newspaper, the National
Human rights groups in {country}, including the
The director of the {city} Institute for
Speaking at the {city} summit, the head of the
Floods hit the {people} provinces of {city},
Residents of the village near {city}, in the
A court in {city} on Monday sentenced former
The {people} film director and actress, who
In a statement, the {country} Association of
NEW YORK (Reuters) - Analysts at
LONDON (Reuters) - British insurer
WASHINGTON (AP) — The Senate
CRICKET - {country} captain and batsman
TENNIS - {people} seed beat the
{people} rebels and the army clashed near
The {people} ruling party and its coalition partner, the
Researchers from the University of {city} and the
The {people} airline and its rival,
""".splitlines()


def openings(chance: random.Random) -> list[str]:
    towns: dict[tuple[str, str], list[tuple[int, str]]] = {}
    for line in PLACES.read_text(encoding="utf-8").splitlines():
        row = line.split("\t") + [""] * 8
        if row[0] == "0":
            own = towns.setdefault((row[1], row[7].split("|")[0]), []) if int(row[3]) > 2000 else []
        elif row[4] and row[1].isascii() and row[0] in "12":
            own.append((int(row[3]), row[1]))
    return [
        opening.format(country=country, people=people, city=city, CITY=city.upper())
        for (country, people), own in towns.items()
        if own and people.isascii() and people
        for opening in OPENINGS
        for _, city in chance.choices(own, [size**1.5 + 1 for size, _ in own], k=2)
    ]


def continued(model: torch.nn.Module, prompts: list[list[int]]) -> torch.Tensor:
    """Each row follows its prompt for as long as that lasts, and is sampled from there on."""
    forced = torch.tensor([(prompt + [-1] * LENGTH)[:LENGTH] for prompt in prompts])
    tokens, cache = forced[:, :OPENING], None
    step = tokens
    for at in range(OPENING, LENGTH):
        hidden = model.transformer(step, past_key_values=cache, use_cache=True)
        cache = hidden.past_key_values
        # GPT-2's logits lie near -100, where bfloat16 is coarse; centred weights bring them to 0.
        best = model.lm_head(hidden.last_hidden_state[:, -1]).topk(CHOICES)
        drawn = best.indices.gather(1, torch.multinomial(best.values.float().softmax(1), 1))
        step = torch.where(forced[:, at : at + 1] >= 0, forced[:, at : at + 1], drawn)
        tokens = torch.cat([tokens, step], 1)
    return tokens


def main(output: Path, n_batches: int) -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    torch.manual_seed(1)
    chance = random.Random(1)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForCausalLM.from_pretrained(MODEL, activation_function="gelu_pytorch_tanh").eval()
    model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight - model.lm_head.weight.mean(0))
    model = model.bfloat16()
    prompts = [[tokenizer.eos_token_id, *ids] for ids in tokenizer(openings(chance)).input_ids]
    prompts = [prompt for prompt in prompts if len(prompt) >= OPENING]
    with output.open("w", encoding="utf-8") as file:
        for _ in range(n_batches):
            for text in tokenizer.batch_decode(continued(model, chance.sample(prompts, BATCH))[:, 1:]):
                whole = text.split(tokenizer.eos_token)[0].replace("\n\n", "\n")
                print(json.dumps(whole.rsplit(" ", 1)[0]), file=file, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
