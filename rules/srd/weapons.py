"""The library's weapons, whose bonus and damage follow from whoever holds them."""

from collections.abc import Iterator

from affray_rules.engine.model import Raw

NET = {
    "condition": "restrained",
    "escape": 10,
    "spares": ["huge", "gargantuan"],
    "note": "5 slashing damage to the net (AC 10) also frees them",
}


def make_weapons(equipment: list[Raw]) -> Iterator[Raw]:
    """Yield an attack for each weapon, and one more for each other way of using it."""
    for record in equipment:
        if "weapon_category" not in record:
            continue
        name = record["name"]
        properties = {each["index"] for each in record["properties"]}
        reach = record["weapon_range"].lower()
        score = "str" if reach == "melee" else "dex"
        if "finesse" in properties:
            score = "max(str, dex)"
        modifier = f"({score} - 10) / 2"
        weapon = {"name": name, "bonus": f"{modifier} + proficiency", "reach": reach}
        if "damage" not in record:
            yield weapon | NET
            continue
        weapon["damage"] = _format_damage(record["damage"], modifier)
        yield weapon
        if two_handed := record.get("two_handed_damage"):
            damage = _format_damage(two_handed, modifier)
            yield weapon | {"name": f"{name}, two-handed", "damage": damage}
        if "thrown" in properties and reach == "melee":
            yield weapon | {"name": f"{name}, thrown", "reach": "ranged"}


def _format_damage(damage: Raw, modifier: str) -> str:
    return f"{damage['damage_dice']} + {modifier} {damage['damage_type']['index']}"
