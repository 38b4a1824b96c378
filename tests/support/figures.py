"""A small archive of unrelated stories whose figures are known."""

import random
from typing import Any

Row = dict[str, Any]


def story(ref: str, **fields: Any) -> Row:
    """Its words are its own, so it is a copy of nothing and an event by itself."""
    chance = random.Random(ref)
    words = ["".join(chance.choices("bcdfghjklmnpqrstvwxz", k=7)) for _ in range(60)]
    return {"id": ref, "title": " ".join(words[:5]), "body": " ".join(words) + ".", "category": "society", **fields}


def archive() -> list[Row]:
    quake = story("quake", date="2024-03-02T08:00:00Z", source="Daily", people=["Li Wei"], stars=5,
                  places=["China/Chongqing", "China/Sichuan/Chengdu", "France/Paris"])
    return [
        quake,
        {**quake, "id": "reprint", "source": "Post", "date": "2024-03-02T11:00:00Z"},
        story("vote", date="2024-03-02", source="Daily", people=["Li Wei", "Ann Moss"], places=["Georgia"],
              category="politics"),
        story("match", date="2024-04-10", source="新华社", places=["United States/Georgia"], category="sports/tennis"),
        story("old", date="2023-12-31", source='The "Odd", Paper', places=["China"]),
        story("loose"),
    ]
