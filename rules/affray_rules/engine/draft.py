"""A step while it is being decided."""

from typing import Generic

from affray_rules import limits
from affray_rules.dice.expression import parse_dice
from affray_rules.dice.faces import Throw
from affray_rules.dice.pool import Roll
from affray_rules.dice.sources import DiceSource, Request
from affray_rules.engine.event import Event, evolve
from affray_rules.engine.events.action import Remarked, Rolled, Totalled
from affray_rules.engine.fight import GM, C_co, Combatant, Fight
from affray_rules.errors import Refusal


class Draft(Generic[C_co]):
    """Rules read `fight`, roll and emit. Each event is applied at once, so later rules see it.

    The fight is a draft: a refusal throws it away, and the real one never changed.
    """

    def __init__(self, fight: Fight[C_co], source: DiceSource) -> None:
        self.fight, self.source = fight, source
        self.events: list[Event] = []

    def emit(self, event: Event) -> None:
        self.events.append(event)
        evolve(self.fight, event)

    def remark(self, about: Combatant | None, text: str, tone: str = "", depth: int = 0) -> None:
        """Put an aside in the log."""
        fields = {"who": about.tag if about else GM, "text": text, "tone": tone, "under": depth}
        self.emit(Remarked.model_validate(fields))

    def throw(self, roller: Combatant | None, roll: Roll) -> Throw:
        fight, pool = self.fight, roll.pool
        tag = roller.tag if roller else GM
        role = fight.names[tag]
        if pool.dice > limits.DICE:
            raise Refusal(
                f"{role.name} would roll {pool.dice:,} dice; the limit is {limits.DICE:,} a roll."
            )
        nth = fight.rolls.get(tag, 0)
        place = f"{fight.salt}/{fight.round}/{tag}/{nth}"
        request = Request(tag, role.name, role.player, roll, place, nth)
        throw = self.source.throw(request) if pool.dice else Throw((), 0)
        self.emit(
            Rolled(
                who=tag,
                label=roll.label,
                dice=pool.dice,
                sides=pool.sides,
                counting=pool.counting.name,
                target=pool.target,
                faces=" ".join(map(str, throw.faces)),
                result=throw.result,
                need=roll.need,
                low=roll.low,
                why=dict(roll.why),
                typed=throw.typed,
                adds=roll.adds,
            )
        )
        return throw

    def roll(self, roller: Combatant | None, roll: Roll) -> int:
        return self.throw(roller, roll).result

    def amount(self, roller: Combatant | None, label: str, amount: int | str) -> int:
        """A number as it is, or a dice expression rolled."""
        if isinstance(amount, int):
            return amount

        dice = parse_dice(amount)
        in_place = len(dice.pools) == 1 and dice.pools[0][0] > 0 and not dice.scale
        adds = dice.bonus if in_place else 0
        total = dice.total(lambda pool: self.roll(roller, Roll(label, pool, adds=adds)))
        if not in_place and (dice.pools or dice.scale):
            self.emit(Totalled(who=roller.tag if roller else GM, dice=str(dice), total=total))
        if caveat := dice.caveat():
            self.remark(roller, f"{caveat}", "warn", depth=1)
        return total
