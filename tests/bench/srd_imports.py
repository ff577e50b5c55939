"""How much of the SRD 5.2 is read: python tests/bench/srd_imports.py OPEN5E_FOLDER MARKDOWN [-v]

Open5e's data files say what each creature's figures are. What kind a passage is, and which dice and
DCs it has, is found here by patterns that share nothing with the reader's.
"""

import json
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from affray_rules.games import game_named
from affray_saves.importing import run

FIGURE = re.compile(r"\d+d\d+|DC \d+")
KINDS = {"attacks": "Attack Roll:", "actions with a save": "Saving Throw:"}
ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")


def rows(folder, name):
    found = json.loads((folder / f"{name}.json").read_text("utf-8"))
    return [row["fields"] | {"pk": row["pk"]} for row in found]


def from_open5e(folder):
    """Yield each passage's creature, name and prose, and whether it is an action."""
    names = {row["pk"]: row["name"] for row in rows(folder, "Creature")}
    for file in ("CreatureAction", "CreatureTrait"):
        for row in rows(folder, file):
            yield names[row["parent"]], row["name"], row["desc"], file == "CreatureAction"


def from_markdown(path):
    for creature in path.read_text("utf-8").split("\n## ")[1:]:
        for section in creature.split("\n### ")[1:]:
            for passage in section.split("\n***")[1:]:
                name, _, prose = passage.partition("***")
                prose = re.sub("[*_]", "", prose)
                yield creature.split("\n")[0], name, prose, not section.startswith("Traits")


def has_its_figures(sheet, truth):
    def save(name):
        return sheet.saves.get(name[:3], (getattr(sheet, name[:3]) - 10) // 2)

    ours = sheet.hp, sheet.ac, *map(save, ABILITIES)
    return ours == (
        truth["hit_points"],
        truth["armor_class"],
        *(truth[f"saving_throw_{name}"] for name in ABILITIES),
    )


def measure(source, passages, truths):
    haul = run.read_path(source, game_named("5e"))
    sheets = {monster.sheet.name: monster.sheet for monster in haul.monsters}
    wrong = [name for name, sheet in sheets.items() if not has_its_figures(sheet, truths[name])]
    print(f"{source.name}: {len(sheets)} creatures. HP, AC or a save differs in: {wrong or 'none'}")
    counts, unreported = Counter(), []
    for creature, title, prose, is_an_action in passages:
        sheet, name = sheets[creature], title.partition("(")[0].strip(" .")
        own = [
            each
            for each in (*sheet.attacks, *sheet.list_of_traits)
            if each.name.partition(" (")[0] == name
        ]
        is_named = any(each.startswith(name) for each in haul.report.unplayed.get(creature, ()))
        played = " ".join(
            f"{part.damage} {part.heal} DC {part.dc} DC {part.escape} {part.modifiers} "
            f"{getattr(part, 'damage_at_half', '')} {getattr(part, 'blocks', '')}"
            for each in own
            for part in each.parts()
        )
        played += " ".join(f" DC {each.dc or sheet.dc_of_spells}" for each in sheet.list_of_spells)
        has_every_figure = set(FIGURE.findall(prose)) <= set(FIGURE.findall(played))
        reminders = (part.note for each in own for part in each.parts() if part.unplayed)
        has_every_figure &= not any(map(FIGURE.search, reminders))
        if "Half damage" in prose:
            has_every_figure &= any(part.half for each in own for part in each.parts())
        if not (has_every_figure or is_named):
            unreported.append(f"{creature}: {name}")
        kind = next((kind for kind, words in KINDS.items() if words in prose), "")
        is_rolled = any(each.has_effects for each in own)
        if name == "Multiattack":
            kind, is_rolled = "multiattacks", bool(sheet.multiattack)
            has_every_figure = not is_named
        if not (kind and is_an_action):
            continue
        levels = {"all": True, "rolled": is_rolled, "figures": is_rolled and has_every_figure}
        levels["whole"] = levels["figures"] and not is_named
        counts.update((kind, level) for level, holds in levels.items() if holds)
        if "-v" in sys.argv and not levels["figures"]:
            print(f"  {'part' if is_rolled else 'NONE'} of {creature}: {name}")
    for kind in (*KINDS, "multiattacks"):
        total = counts[kind, "all"]
        shares = (f"{counts[kind, level] / total:.1%}" for level in ("rolled", "figures", "whole"))
        print(
            "  {} {}: {} rolled, {} with every figure, {} with no reminder".format(
                total, kind, *shares
            )
        )
    print(f"  A figure is dropped unreported in: {unreported or 'none'}")


if __name__ == "__main__":
    open5e, markdown = map(Path, sys.argv[1:3])
    creatures = {row["name"]: row for row in rows(open5e, "Creature")}
    with tempfile.TemporaryDirectory() as home:
        os.environ["AFFRAY_HOME"] = home
        measure(open5e, from_open5e(open5e), creatures)
        measure(markdown, from_markdown(markdown), creatures)
