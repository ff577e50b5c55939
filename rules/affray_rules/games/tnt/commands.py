"""Tunnels & Trolls' own commands."""

from typing import Any

from affray_rules import limits
from affray_rules.commands.orders import ACTIVE, order_command
from affray_rules.commands.roster import join
from affray_rules.engine.fight import Cast, Order
from affray_rules.engine.orders import give, intended
from affray_rules.errors import Refusal
from affray_rules.games.shared.gear import options_from
from affray_rules.language.command import Command, command
from affray_rules.language.reading import read
from affray_rules.language.slots import Choice, Number, Option, Scope, Slot, Targets, Who, among
from affray_rules.text import Line, joined, percent

from . import experience, generation, magic, saving
from .delver import Delver, TntDraft, TntFight
from .levels import EXPERIENCE, RAISES
from .odds import order_odds
from .sheet import ATTRIBUTES, DelverSheet

ORDERS = (
    order_command("attack", "Attack with the weapon in hand", [Who("target")], order_odds),
    order_command("shoot", "Attack with a ranged weapon", [Who("target")], order_odds),
    order_command("pass", "Do nothing", [], order_odds),
)


def _magic_command(name: str, about: str) -> Command:
    def spells(scope: Scope) -> list[Option]:
        one: Delver = scope.subject
        if reason := magic.cannot_use(one, name):
            raise Refusal(f"{reason}.")
        if not (known := magic.spells_for(one, name)):
            what = "scrolls" if name == "read" else "spells"
            raise Refusal(f"{one.name} has no {what}: edit their sheet to add some.")
        return options_from(tuple({spell.name: spell for spell in known}.values()))

    def order(fight: TntFight, one: Delver, spell: str, on: list[Delver], power: int) -> Order:
        casts = (Cast(spell=spell, targets=tuple(target.tag for target in on), power=power),)
        if name != "also":
            return Order(verb=name, casts=casts)
        if not (blow := intended(fight, one)).target:
            raise Refusal(f"{one.name} needs an attack or a shot for the spell to go along with.")
        return blow.replace(casts=casts)

    def run(draft: TntDraft, people: list[Delver], *details: Any) -> None:
        for one in people:
            wanted = order(draft.fight, one, *details)
            if not draft.fight.ended:
                give(draft, one, wanted)
            elif one.status == "dead":
                raise Refusal(f"{one.name} is dead.")
            elif reason := magic.magic_forbidden(one, wanted):
                raise Refusal(f"{reason}.")
            else:
                magic.use_magic(draft, one, wanted)

    def odds(fight: TntFight, people: list[Delver], *details: Any) -> Line:
        return order_odds(fight, people[0], order(fight, people[0], *details))

    power = Number("level or con", 1, limits.DICE, optional=True, asked=True, default=0)
    slots = (ACTIVE, Choice("spell", spells), Targets("target"), power)
    return Command(name, slots, run, about, "Orders", odds)


MAGIC = (
    _magic_command("cast", "Cast a spell; a number is a higher level, or the CON to heal"),
    _magic_command("also", "Cast a spell along with their attack"),
    _magic_command("read", "Read a spell off a scroll, before every initiative number"),
)


def _save_odds(fight: TntFight, people: list[Delver], attribute: str, level: int) -> Line:
    needs = [(one, saving.need_of(one, attribute, level)) for one in people[:4]]
    return joined(f"{one.name} needs {n}: {percent(saving.save_chance(n))}" for one, n in needs)


def _attributes(scope: Scope) -> list[Option]:
    return [Option(name, str(scope.subject.score(name))) for name in ATTRIBUTES]


@command(
    "save",
    Who("who", many=True, likely=lambda scope: [one for one in scope.fight if not one.sheet.mr]),
    Choice("attribute", _attributes, synonyms=DelverSheet.SYNONYMS),
    Number("level", 1, len(EXPERIENCE)),
    topic="Rolls",
    about="A saving roll",
    odds=_save_odds,
)
def save(draft: TntDraft, people: list[Delver], attribute: str, level: int) -> None:
    for one in people:
        saving.make_save(draft, one, attribute, level)


def _raises(scope: Scope) -> list[Option]:
    level = experience.raise_waiting(scope.subject)
    return [
        Option(choice, experience.gains_shown(scope.subject, level, choice)) for choice in RAISES
    ]


@command(
    "levelup",
    Who("who"),
    Choice("raise", _raises, synonyms=DelverSheet.SYNONYMS),
    topic="Afterwards",
    about="Choose what a new level raises",
)
def levelup(draft: TntDraft, one: Delver, choice: str) -> None:
    experience.choose_raise(draft, one, choice)


@command(
    "award",
    Who("who", many=True),
    Number("xp", 1),
    topic="Afterwards",
    about="Give experience",
)
def award(draft: TntDraft, people: list[Delver], xp: int) -> None:
    for one in people:
        experience.earn(draft, one, xp, "awarded")


@command(
    "generate",
    Slot("name"),
    Choice("class", among(*generation.PRIME), synonyms=DelverSheet.SYNONYMS),
    Choice("kindred", among(*generation.KINDREDS), optional=True, asked=True, default="human"),
    topic="Combatants",
    about="Roll up a new player character",
)
def generate(draft: TntDraft, name: str, calling: str, kindred: str) -> None:
    rolled = generation.roll_up(draft, calling, kindred)
    join(draft, read(DelverSheet, {"name": name, "player": True, **rolled}))


COMMANDS = (*ORDERS, *MAGIC, save, levelup, award, generate)
