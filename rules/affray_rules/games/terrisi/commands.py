"""Terrisi's own commands."""

from affray_rules import limits
from affray_rules.commands.orders import ACTIVE, order_command
from affray_rules.commands.overrule import SELECTED, rewrite
from affray_rules.engine.conditions import grant
from affray_rules.engine.effect import TimedCondition
from affray_rules.engine.fight import Cast, Order
from affray_rules.engine.model import named
from affray_rules.engine.orders import give, must_wait
from affray_rules.errors import Refusal
from affray_rules.games.shared.gear import options_from
from affray_rules.language.command import Command, command
from affray_rules.language.library import Library
from affray_rules.language.slots import (
    Choice,
    Number,
    Option,
    Scope,
    Targets,
    Who,
    among,
    on_shelf,
)
from affray_rules.text import Line, joined, line, listed, percent
from affray_rules.words import told_apart

from . import checks, experience, magic, runes
from .events import Learnt, points_key
from .fighter import SURPRISED, Fighter, TerrisiDraft, TerrisiFight
from .odds import will_chance
from .preview import casts_shown, chance_shown, order_odds
from .sheet import ATTRIBUTES, Rune, TerrisiSheet

TARGET = Who("target")
AREA = Choice("area", among("head", "body", "arms", "legs"), open=True, optional=True, default="")


def _order(verb: str, about: str, *slots: Who | Choice) -> Command:
    return order_command(verb, about, slots, order_odds)


ORDERS = (
    _order("attack", "Attack with the weapon in hand", TARGET, AREA),
    _order("thrust", "Attack with +1 die, and cut a block by 1", TARGET, AREA),
    _order("watch", "Wait and react: attack with +1 die", TARGET, AREA),
    _order("shoot", "Shoot; it needs 5 successes", TARGET, AREA),
    _order("block", "Defend with +1 die, or +2 with a shield"),
    _order("dodge", "Get out of the way, with +2 dice"),
    _order("pass", "Do nothing"),
    _order("punch", "Attack with a fist, at +5", TARGET, AREA),
    _order("kick", "Attack with a foot, at +7", TARGET, AREA),
    _order("withdraw", "Move out of reach"),
    _order("close", "Move in on someone", TARGET),
)


def _able(one: Fighter) -> None:
    if one.out_cold:
        raise Refusal(f"{one.name} is {one.status}, and cannot do that.")


@command("aid", ACTIVE, TARGET, topic="Orders", about="Tend a dying caster")
def aid(draft: TerrisiDraft, people: list[Fighter], patient: Fighter) -> None:
    for one in people:
        if draft.fight.ended:
            _able(one)
            magic.give_aid(draft, one, patient)
        else:
            give(draft, one, Order(verb="aid", target=patient.tag, finish=True))


def _spells(scope: Scope) -> list[Option]:
    if reason := magic.cannot_cast(scope.subject):
        raise Refusal(f"{reason}.")
    if not scope.subject.sheet.spells:
        raise Refusal(f"{scope.subject.name} knows no spells.")
    return options_from(scope.subject.sheet.spells)


def _cast_of(spell: str, targets: list[Fighter]) -> Cast:
    return Cast(spell=spell, targets=tuple(target.tag for target in targets))


def _cast_odds(
    fight: TerrisiFight, people: list[Fighter], spell: str, targets: list[Fighter]
) -> Line:
    declared = spells_declared(fight, people[0])
    return casts_shown(fight, people[0], (*declared, _cast_of(spell, targets))[-2:])


def _recast_odds(
    fight: TerrisiFight, people: list[Fighter], spell: str, targets: list[Fighter]
) -> Line:
    return casts_shown(fight, people[0], [_cast_of(spell, targets)])


def spells_declared(fight: TerrisiFight, one: Fighter) -> tuple[Cast, ...]:
    """Those already in the action that a new spell would join."""
    order = one.next_order if must_wait(fight, one, Order(verb="cast")) else one.order
    return order.casts if order and not fight.ended else ()


def _offer_to_replace(scope: Scope) -> str:
    declared = spells_declared(scope.fight, scope.subject)
    return f"replace {listed(cast.spell for cast in declared)}" if declared else ""


def _cast(draft: TerrisiDraft, one: Fighter, *casts: Cast) -> None:
    order = Order(verb="cast", casts=casts)
    if not draft.fight.ended:
        give(draft, one, order)
    elif reason := magic.cast_forbidden(one, order):
        raise Refusal(f"{reason}.")
    else:
        _able(one)
        magic.cast_spell(draft, one, casts[0])


SPELL = (ACTIVE, Choice("spell", _spells), Targets("target"))


@command(
    "cast",
    *SPELL,
    topic="Orders",
    about="Cast a spell; a second cast adds the action's second spell",
    odds=_cast_odds,
    instead=("recast", _offer_to_replace),
)
def cast(draft: TerrisiDraft, people: list[Fighter], spell: str, targets: list[Fighter]) -> None:
    for one in people:
        _cast(draft, one, *spells_declared(draft.fight, one), _cast_of(spell, targets))


@command("recast", *SPELL, topic="Orders", about="Replace the spells declared", odds=_recast_odds)
def recast(draft: TerrisiDraft, people: list[Fighter], spell: str, targets: list[Fighter]) -> None:
    for one in people:
        _cast(draft, one, _cast_of(spell, targets))


@command(
    "surprise",
    Who("who", many=True),
    topic="Orders",
    about="Helpless, and with no action, for this round",
)
def surprise(draft: TerrisiDraft, people: list[Fighter]) -> None:
    for one in people:
        grant(draft, one, TimedCondition(name=SURPRISED))


def _attributes(scope: Scope) -> list[Option]:
    one: Fighter = scope.subject
    return [Option(name, str(one.score(name))) for name in (*ATTRIBUTES, *one.sheet.attributes)]


def _check_odds(fight: TerrisiFight, people: list[Fighter], name: str, difficulty: int) -> Line:
    return joined(
        line(f"{one.name}: done or better ", chance_shown(checks.check_roll(one, name, difficulty)))
        for one in people[:4]
        if name in ATTRIBUTES or name in one.sheet.attributes
    )


@command(
    "check",
    Who("who", many=True),
    Choice("attribute", _attributes, synonyms=TerrisiSheet.SYNONYMS),
    Number("difficulty", 1, 6),
    topic="Rolls",
    about="An attribute check",
    odds=_check_odds,
)
def check(draft: TerrisiDraft, people: list[Fighter], attribute: str, difficulty: int) -> None:
    for one in people:
        if attribute not in ATTRIBUTES and attribute not in one.sheet.attributes:
            raise Refusal(f"{one.name} has no {attribute}.")
        checks.check(draft, one, attribute, difficulty)


def _skills(scope: Scope) -> list[Option]:
    return [Option(name, f"{rating}%") for name, rating in scope.subject.sheet.skills.items()]


def _skill_odds(fight: TerrisiFight, people: list[Fighter], name: str) -> Line:
    return joined(
        f"{one.name} {percent(checks.skill_chance(one, name))}"
        + ("" if checks.known_as(one, name) else " (untrained)")
        for one in people[:4]
    )


@command(
    "skill",
    Who("who", many=True),
    Choice("name", _skills, open=True),
    topic="Rolls",
    about="A skill check, or an untrained try",
    odds=_skill_odds,
)
def skill(draft: TerrisiDraft, people: list[Fighter], name: str) -> None:
    for one in people:
        if not checks.known_as(one, name) and len(one.sheet.skills) >= limits.LIST:
            raise Refusal(f"A sheet holds at most {limits.LIST} skills.")
        checks.try_skill(draft, one, name)


def _opponent(one: Fighter, other: Fighter | None, wp: int | None) -> Fighter | int:
    if other is one or (other is None) == (wp is None):
        raise Refusal("Say: will WHO OTHER, or for an object: will WHO object WP.")
    return other or wp or 0


def _will_odds(fight: TerrisiFight, one: Fighter, other: Fighter | None, wp: int | None) -> Line:
    rolls = checks.will_rolls(one, _opponent(one, other, wp))
    if any(roll.pool.dice > limits.ODDS_DICE for roll in rolls):
        return ()
    return line(f"{one.name} wins {percent(will_chance(*rolls))}")


@command(
    "will",
    Who("who"),
    Who("other", other="object"),
    Number("wp", 0, limits.DICE, optional=True),
    topic="Rolls",
    about="A battle of wills, with someone or with `object WP`",
    odds=_will_odds,
)
def will(draft: TerrisiDraft, one: Fighter, other: Fighter | None, wp: int | None) -> None:
    checks.battle_of_wills(draft, one, _opponent(one, other, wp))


def _rune(library: Library, name: str) -> Rune:
    return library.read(Rune, name)


def _rune_odds(fight: TerrisiFight, library: Library, one: Fighter, name: str, *_: object) -> Line:
    if one.score("wp") > limits.ODDS_DICE:
        return ()
    crafted = checks.skill_chance(one, runes.SKILL)
    trapped = runes.trap_chance(one, _rune(library, name))
    parts = {"runecraft": crafted, "trapping it": trapped, "both": crafted * trapped}
    return joined(f"{what} {percent(chance)}" for what, chance in parts.items())


@command(
    "rune",
    Who("who"),
    Choice("rune", on_shelf("rune")),
    Who("owner"),
    Choice("item", lambda scope: options_from(runes.belongings(scope.values[2]))),
    topic="Afterwards",
    about="A Dalthwin spends a day cutting a rune into someone's item",
    odds=_rune_odds,
    uses_library=True,
)
def rune(
    draft: TerrisiDraft, library: Library, one: Fighter, name: str, owner: Fighter, item: str
) -> None:
    thing = named(runes.belongings(owner), item)
    assert thing is not None
    runes.cut_rune(draft, one, _rune(library, name), owner, thing)


@command(
    "repair",
    SELECTED,
    Choice("piece", lambda scope: options_from(scope.subject.sheet.armor), optional=True),
    topic="Combatants",
    about="Bring their armor, or one piece of it, back to full HP",
)
def repair(draft: TerrisiDraft, one: Fighter, name: str | None) -> None:
    armor = tuple(p.replace(wear=0) if name in (None, p.name) else p for p in one.sheet.armor)
    if armor == one.sheet.armor:
        raise Refusal(f"{one.name} has no worn armor to repair.")
    rewrite(draft, one, one.sheet.replace(armor=armor), f"{name or 'armor'} repaired")


def _trainable(one: Fighter) -> dict[str, tuple[Learnt, str]]:
    found = list(dict.fromkeys(experience.learnable(one)))
    return dict(zip(told_apart([(name, sort) for sort, name in found]), found, strict=True))


def _progress(scope: Scope) -> list[Option]:
    one: Fighter = scope.subject
    options = []
    for word, (sort, name) in _trainable(one).items():
        value = experience.value_of(one, sort, name)
        points, cost = (
            one.sheet.points.get(points_key(sort, name), 0),
            experience.price(sort, value),
        )
        options.append(Option(word, f"{sort} at {value} · points {points}/{cost or 'max'}"))
    return options


@command(
    "train",
    Who("who"),
    Choice("what", _progress, synonyms=TerrisiSheet.SYNONYMS),
    Number("points", 1),
    topic="Combatants",
    about="Award experience points for a skill, attribute or spell",
    alias="award",
)
def train(draft: TerrisiDraft, one: Fighter, what: str, points: int) -> None:
    experience.award(draft, one, *_trainable(one)[what], points)


COMMANDS = (*ORDERS, cast, recast, aid, surprise, check, skill, will, rune, repair, train)
