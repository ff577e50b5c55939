"""The library's spells: the figures that the data has, under our reading of what each does."""

import re

from affray_rules.engine.model import Raw
from affray_rules.text import counted

ROUNDS_IN = {"round": 1, "minute": 10, "hour": 600, "day": 14_400}
LENGTH = re.compile(rf"(\d+) ({'|'.join(ROUNDS_IN)})")
FOR_THE_CHECKS = ("left_out", "differs")
"""The keys of a reading that explain a figure to the checks, and are no part of the entry."""


def make_spell(record: Raw, reading: Raw) -> Raw:
    """Return a spell's entry. In the reading, `false` takes away what the data would give."""
    entry: Raw = {"name": record["name"], "level": record["level"]}
    about = [] if record["range"] == "Self" else [record["range"].lower().replace("feet", "ft")]
    if area := record.get("area_of_effect"):
        about.append(f"{area['size']}-ft {area['type']}")
    time = record["casting_time"].removeprefix("1 ")
    if time in ("bonus action", "reaction"):
        entry["takes"] = time
    elif time != "action":
        entry["only_when"] = f"takes {record['casting_time']} to cast"
    if record["concentration"]:
        entry["concentration"] = True
    if length := LENGTH.search(record["duration"]):
        entry["rounds"] = int(length[1]) * ROUNDS_IN[length[2]]
    entry["about"] = ", ".join(about)
    entry |= {key: value for key, value in reading.items() if key not in FOR_THE_CHECKS}
    return {key: value for key, value in entry.items() if value is not False and value != ""}


def name_long_lengths(value: object) -> None:
    """Give each table in an entry that lasts over a minute a `length`, such as "8 hours"."""
    if isinstance(value, dict):
        rounds = value.get("rounds", 0)
        for unit, size in ROUNDS_IN.items():
            if rounds > ROUNDS_IN["minute"] and rounds % size == 0:
                value["length"] = counted(rounds // size, unit)
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        name_long_lengths(item)
