"""Highest initiative first, one beat a turn, and no automatic attacks."""

from affray_rules.commands.flow import INITIATIVE
from affray_rules.commands.overrule import rewrite, set_field
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.action import Struck
from affray_rules.engine.events.time import InitiativeSet
from affray_rules.engine.fight import Fight, Turn
from affray_rules.engine.game import Game
from affray_rules.engine.harm import become, restore, wound
from affray_rules.engine.model import Raw
from affray_rules.engine.turns import end_turn, get_under_way, turn_order, with_delays
from affray_rules.games.belongings import BELONGINGS
from affray_rules.language.command import command
from affray_rules.language.library import Library
from affray_rules.language.slots import Rest, Who

from .panes import FreePanes
from .sheet import Creature, FreeSheet


@command(
    "temp",
    Who("who", many=True),
    Rest("amount", example="5, or +5 to add to what they have"),
    topic="Combatants",
    about="Give temporary HP, in place of any they have",
    uses_library=True,
)
def temp(draft: Draft[Creature], library: Library, people: list[Creature], amount: str) -> None:
    for one in people:
        set_field(draft, library, one, "temp_hp", amount)


@command("pass", Who("who", many=True), topic="Orders", about="Note that they mean to do nothing")
def do_nothing(draft: Draft[Creature], people: list[Creature]) -> None:
    for one in people:
        draft.remark(one, f"{one.name} will pass", "dim")


class Freeform(Game[Creature]):
    sheet = FreeSheet
    combatant = Creature
    panes = FreePanes()
    commands = (temp, do_nothing, *INITIATIVE, *BELONGINGS)
    modifiers = ("ac",)
    announces_turns = True

    def turn_order(self, fight: Fight[Creature]) -> list[Creature]:
        highest = sorted(fight, key=lambda one: (one.initiative is None, -(one.initiative or 0)))
        return with_delays(fight, highest)

    def takes_turns(self, one: Creature) -> bool:
        return not one.gone

    def pending(self, fight: Fight[Creature]) -> list[Turn]:
        waiting = (one for one in turn_order(fight) if not (one.gone or one.done or one.late))
        return [Turn("turns", one.tag) for one in waiting]

    def play(self, draft: Draft[Creature], turn: Turn) -> None:
        end_turn(draft, draft.fight[turn.who])

    def open_round(self, draft: Draft[Creature]) -> None:
        for one in draft.fight:
            self.welcome(draft, one)
        get_under_way(draft)

    def welcome(self, draft: Draft[Creature], one: Creature) -> None:
        typed = isinstance(one.sheet.initiative, int)
        if one.initiative is None and (typed or draft.fight.running):
            number = draft.amount(one, "initiative", one.sheet.initiative)
            draft.emit(InitiativeSet(who=one.tag, number=number, round=draft.fight.round))

    def hurt(self, draft: Draft[Creature], one: Creature, amount: int) -> None:
        soaked = min(amount, one.sheet.temp_hp)
        before = one.copy()
        active, lost = draft.fight.active, min(amount - soaked, max(0, one.health))
        if lost < amount:
            draft.emit(Struck(who=one.tag, working={"damage": amount}, wounds=amount))
        if soaked:
            rewrite(draft, one, one.sheet.replace(temp_hp=one.sheet.temp_hp - soaked))
        wound(draft, one, lost, by=active if active is not one else None)
        self.after_edit(draft, one, before)

    def heal(self, draft: Draft[Creature], one: Creature, amount: int) -> None:
        before = one.copy()
        restore(draft, one, amount)
        self.after_edit(draft, one, before)

    def after_edit(self, draft: Draft[Creature], one: Creature, before: Creature) -> None:
        if one.health <= 0 < before.health and one.status != "dead":
            become(draft, one, "dying" if one.sheet.player else "dead")
        elif before.health <= 0 < one.health and one.status in ("dying", "unconscious"):
            become(draft, one, "fighting")
        self.after_catching_up(draft, one, before)

    def after_catching_up(self, draft: Draft[Creature], one: Creature, before: Creature) -> None:
        if one.sheet.initiative != before.sheet.initiative and not draft.fight.ended:
            # The number came from what the sheet used to say.
            draft.emit(InitiativeSet(who=one.tag, number=None, round=draft.fight.round))
            self.welcome(draft, one)

    def sleep(self, draft: Draft[Creature], one: Creature) -> None:
        if one.sheet.hurt:
            self.heal(draft, one, one.sheet.hurt)

    def facts(self, fight: Fight[Creature], one: Creature) -> Raw:
        return {"stats": {"hp": one.health, "ac": one.ac, "temp_hp": one.sheet.temp_hp}}


GAME = Freeform()
