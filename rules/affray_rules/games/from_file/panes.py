"""What the panes say about a creature."""

from collections.abc import Sequence

from affray_rules.dice.sources import DiceMode
from affray_rules.engine.fight import Condition, Names
from affray_rules.engine.panes import MOST_ROUNDS_COUNTED, Panel, Panes, Preview, Row
from affray_rules.errors import Refusal
from affray_rules.games.shared.purse import format_purse
from affray_rules.text import (
    Gauge,
    Line,
    bad,
    counted,
    dim,
    format_gear,
    format_stat,
    good,
    joined,
    line,
    percent,
    strong,
    warn,
)

from . import checks
from .abilities.costs import slots_on
from .abilities.reactions import REACTION
from .abilities.use import as_used_by
from .binding import binding_of
from .bonuses import summary_as_it_stands
from .brief import format_actions
from .card import card_of
from .character_commands import what_is_owed
from .counters import stat_left
from .creature import Creature, FileFight
from .experience import level_due, level_of, xp_of
from .log import in_brief
from .news import news_of
from .preview import preview
from .printing import printed_panels
from .schema.abilities import Trait
from .schema.counter import Counter, label_of
from .schema.formula import names_in
from .schema.game_file import Check
from .schema.game_models import defensive_stats, own_stats
from .schema.influence import FULL_HEALTH
from .schema.settings import FileSettings
from .schema.sheet import FileSheet, short_name
from .spell_slots import describe_spell

MOST_STAT_BLOCK_LINES = 200
LONGEST_HEADING = 48  # In a stat block, with the mark and the space that end it.


class FilePanes(Panes[Creature, FileSettings]):
    log = staticmethod(in_brief)
    news = staticmethod(news_of)
    card = staticmethod(card_of)

    def figure(self, fight: FileFight, one: Creature) -> Line:
        name = _stat_in_the_order(one)
        return (
            line(dim(f"{short_name(name)} "), str(one.stat(name))) if name and not one.gone else ()
        )

    def conditions(self, one: Creature) -> Sequence[Condition]:
        return sorted(one.conditions, key=lambda each: each.name != one.why_turn_is_lost)

    def order(self, fight: FileFight, one: Creature, names: Names) -> Line:
        if one.gone:
            return ()
        notes = []
        target = one.order.target if one.order else ""
        if target and one.standing and fight.running and fight[target].standing:
            notes.append(f"at {names(target)}")
        if one.sheet.lair:
            notes.append(f"lair on {one.rules.initiative.lair}")
        return joined(map(dim, notes))

    def sheet(self, fight: FileFight, one: Creature) -> list[list[Line]]:
        sheet = one.sheet
        routine = sheet.routine()
        attacks = [
            [format_gear(attack.name, summary_as_it_stands(one, attack), attack in routine)]
            for attack in sheet.attacks
        ]
        traits = [
            [format_gear(trait.name, sheet.summary_of(as_used_by(one, trait)))]
            for trait in _traits_of(one)
        ]
        return [
            _format_figures(one),
            [] if fight.running else _format_experience(sheet),
            [_format_what_is_not_played(sheet)],
            [_format_list("Multiattack", sheet.multiattack)],
            *attacks,
            *traits,
            _format_counters(one),
            *_format_spells(one),
            *_format_the_rest(fight, one),
        ]

    def brief_sheet(self, fight: FileFight, one: Creature) -> list[list[Line]]:
        traits = _format_list("Traits", [trait.name for trait in _traits_of(one)])
        abilities = [*format_actions(one), _format_counters(one), [traits]]
        abilities.append([_format_what_is_not_played(one.sheet)])
        if fight.running:  # Turn order has their HP and AC, so what they can do comes first.
            return [[], *abilities, _format_figures(one), *_format_the_rest(fight, one)]
        opening = [_format_figures(one), _format_experience(one.sheet)]
        return [*opening, *abilities, *_format_the_rest(fight, one)]

    def armor(self, fight: FileFight, one: Creature) -> list[Row]:
        rules = one.rules
        wearing = rules.wearing_stat
        full_durability = getattr(one.sheet, wearing) if wearing else 0
        if wearing and not full_durability and not names_in(rules.attack.need):
            return []  # They wear no armor, and no stat makes anyone harder to hit.
        # The gauge is for the stat that wears. That goes first, as a narrow pane cuts off the last.
        stats = sorted(defensive_stats(rules), key=lambda name: name != wearing)
        stats = [name for name in stats if name == wearing or name != _stat_in_the_order(one)]
        figures = joined((_format_stat(one, name) for name in stats), " ")
        if wearing:
            gauge = Gauge(stat_left(one, wearing), full_durability) if full_durability else ()
            return [(figures, gauge)]
        return [(figures,)] if figures else []

    def notes(self, fight: FileFight, one: Creature) -> dict[str, Line]:
        if one.gone:
            return {}
        # Turn order always has room to name the first condition, but not to say when it ends.
        conditions = [
            _format_condition(fight, condition)
            for place, condition in enumerate(self.conditions(one))
            if place or condition.edge or condition.last_round
        ]
        conditions += [line(warn(f"no {trait}")) for trait in sorted(one.stopped)]
        uses = [
            _format_counter(counter)
            for counter in one.sheet.counters
            if counter.off_turn or counter.recharge or (counter.spent and not counter.heals)
        ]
        if REACTION in one.spent and one.standing and fight.running:
            uses.append(line(dim("reaction spent")))
        checks_to_come = {check.name: _format_check(one, check) for check in one.rules.check}
        return {
            "effects": joined(conditions),
            **checks_to_come,
            "uses": joined(uses),
            "defences": _format_defences(one),
        }

    def casts_spells(self, one: Creature) -> bool:
        return bool(one.sheet.list_of_spells)

    def owed(self, fight: FileFight) -> dict[str, Line]:
        return what_is_owed(fight)

    def preview(self, fight: FileFight, mode: DiceMode = "app") -> Preview:
        return preview(fight, mode)

    def printed(self, fight: FileFight, one: Creature) -> list[Panel]:
        return printed_panels(one)


def _stat_in_the_order(one: Creature) -> str:
    """Return the name of the stat that Turn order shows beside their health, if there is one."""
    return next(iter(defensive_stats(one.rules)), "")


def _traits_of(one: Creature) -> list[Trait]:
    """Return the traits on their sheet, and then those that their conditions give them."""
    granted = (trait for each in one.conditions for trait in binding_of(each).grants)
    return [*one.sheet.list_of_traits, *granted]


def _format_what_is_not_played(sheet: FileSheet) -> Line:
    """Return the names of the attacks and traits that leave something to the GM, if any do."""
    abilities = (*sheet.attacks, *sheet.list_of_traits)
    names = dict.fromkeys(each.name for each in abilities if not each.is_played_in_full)
    return line(warn("Not all played "), ", ".join(names)) if names else ()


def _format_counters(one: Creature) -> list[Line]:
    """Return what is left of each of their counters, but for spell slots."""
    slots = slots_on(one.sheet).values()
    return [_format_counter(counter) for counter in one.sheet.counters if counter not in slots]


def _format_the_rest(fight: FileFight, one: Creature) -> list[list[Line]]:
    """Return the paragraphs that end a sheet: saves, defences, belongings and any stat block."""
    sheet = one.sheet
    saves = [f"{name.upper()} {bonus:+}" for name, bonus in sheet.saves.items()]
    if "save" in one.rules.modifiable_rolls and (on_all := one.modifier("save")):
        saves.append(f"and {on_all:+} on all")
    defences = [
        _format_list("Prefers", [sheet.what_they_prefer] if sheet.what_they_prefer else []),
        _format_list("Saves", saves),
        _format_list("Resist", sheet.resist),
        _format_list("Immune", sheet.immune),
        _format_list("Vulnerable", sheet.vulnerable),
        _format_list("Never", sheet.condition_immunities),
    ]
    set_aside = [f"{key} {value}" for key, value in sheet.set_aside.items()]
    return [
        defences,
        _format_experience(sheet) if fight.running else [],
        format_purse(sheet),
        [_format_list("Set aside", set_aside)],
        *_format_stat_block(sheet.text),
    ]


def _format_list(label: str, words: Sequence[str]) -> Line:
    """Return a label and the words after it, or nothing if there are no words."""
    return line(dim(f"{label} "), ", ".join(words)) if words else ()


def _format_stat(one: Creature, name: str) -> Line:
    """Return a stat as it now stands, beside what their sheet says if that differs."""
    value = one.stat(name)
    if isinstance(value, str):
        return line(dim(f"{short_name(name)} "), strong(value))
    return format_stat(short_name(name), value, getattr(one.sheet, name))


def _format_temp_hp(one: Creature) -> Line:
    return line(good(f"+{one.sheet.temp_hp} temp HP")) if one.sheet.temp_hp else ()


def _format_figures(one: Creature) -> list[Line]:
    """Return the top of their sheet: HP, stats, initiative and temporary HP."""
    sheet = one.sheet
    if isinstance(sheet.hp, int):
        hp = format_stat("HP", one.health, sheet.health_max)
    else:
        hp = _format_list("HP", [sheet.hp])
    stats = [_format_stat(one, n) for n in own_stats(one.rules) if one.rules.stats[n].shown]
    initiative = [] if sheet.initiative is None else [str(sheet.initiative)]
    if (drained := one.modifier(FULL_HEALTH)) < 0:
        hp = line(hp, warn(f" (at most {sheet.health_max + drained})"))
    return [hp, *stats, _format_list("Initiative", initiative), _format_temp_hp(one)]


def _format_experience(sheet: FileSheet) -> list[Line]:
    """Return a character's class, level and XP, or a foe's challenge rating and worth."""
    rule, level, xp = sheet.RULES.experience, level_of(sheet), xp_of(sheet)
    if rule is None:
        return []
    items = (
        [line(strong(f"{(sheet.name_of_class or 'level').capitalize()} {level}"))] if level else []
    )
    if not sheet.player:
        rating = [sheet.rating_as_a_foe] if sheet.rating_as_a_foe else []
        return [*items, _format_list("CR", rating), _format_list("XP", [f"{xp:,}"] if xp else [])]
    needed = rule.xp_for(level + 1) if level else None
    if xp or needed:
        items.append(line(dim("XP "), f"{xp:,}", dim(f"/{needed:,}" if needed else "")))
    return [*items, line(good("a level is due" if level_due(sheet) else ""))]


def _format_defences(one: Creature) -> Line:
    """Return their temporary HP, and the types of which they take none, half or double."""
    sheet = one.sheet
    parts = [_format_temp_hp(one)]
    for sign, types in (("immune", sheet.immune), ("½", sheet.resist), ("×2", sheet.vulnerable)):
        if types:
            parts.append(line(dim(f"{sign} {', '.join(types)}")))
    return joined(parts)


def _format_condition(fight: FileFight, condition: Condition) -> Line:
    """Return a condition's name, and how long it lasts."""
    if condition.terms and condition.last_round > fight.round + 1:
        left = condition.last_round - max(1, fight.round)
        lasts = f" {counted(left, 'round')}" if left <= MOST_ROUNDS_COUNTED else ""
    elif condition.edge:
        lasts = f" till {fight.names(condition.of)}'s turn {condition.edge}s"
        if condition.last_round:
            lasts += f" in round {condition.last_round}"
    elif condition.last_round:
        lasts = f" {counted(condition.last_round - fight.round + 1, 'round')}"
    else:
        lasts = ""
    return line(warn(condition.name), dim(lasts))


def _format_counter(counter: Counter) -> Line:
    if counter.recharge:
        return line(f"{counter.name} ", good("ready") if counter.left else dim(counter.summary()))
    left = strong(str(counter.left)) if counter.left else dim("0")
    return line(f"{label_of(counter.name)} ", left, dim(f"/{counter.uses}"))


def _format_spells(one: Creature) -> list[list[Line]]:
    """Return their slots, and then a paragraph for each spell, with the strongest first."""
    slots = [
        line(dim(f"L{level} "), strong(str(counter.left)), dim(f"/{counter.uses}"))
        for level, counter in slots_on(one.sheet).items()
    ]
    paragraphs = [[line("Slots"), *slots]] if slots else []
    for spell in sorted(one.sheet.list_of_spells, key=lambda s: (not s.has_effects, -s.level)):
        level = "at will" if spell.at_will or not spell.level else f"L{spell.level}"
        paragraphs.append([format_gear(spell.name, f"{level}: {describe_spell(one, spell)}")])
    return paragraphs


def _format_stat_block(text: str) -> list[list[Line]]:
    """Return a paragraph for each line of a stat block, dimmed but for any heading.

    What stands before a line's first full stop or colon is its heading, if it is short.
    """
    paragraphs = []
    for paragraph in text.splitlines()[:MOST_STAT_BLOCK_LINES]:
        if not paragraph.strip():
            continue
        opening = paragraph[:LONGEST_HEADING]
        ends = [opening.index(mark) + 1 for mark in (". ", ": ") if mark in opening]
        heading_end = min(ends, default=0)
        paragraphs.append([line(paragraph[:heading_end], dim(paragraph[heading_end:]))])
    return paragraphs


def _format_check(one: Creature, check: Check) -> Line:
    """Return a check with their chance of passing it, or nothing if it cannot come up next."""
    is_for_the_dying = "dying" in check.when
    could_roll = one.status == "dying" if is_for_the_dying else one.standing
    if not (checks.applies_to(one, check) and could_roll):
        return ()
    passes, failures = checks.tally_of(one, check)
    if not (check.when or passes or failures):
        return ()  # Nothing calls for it but the GM, who may never use it.
    name = bad(check.name) if is_for_the_dying else dim(check.name)
    takes_several = check.failures > 1 or check.successes > 1
    tally = line(good(f" {passes}✓"), bad(f" {failures}✗")) if takes_several else ()
    try:
        chance = f" {percent(checks.trial_of(one, check).chance())}"
    except Refusal:
        chance = ""
    return line(name, tally, chance)
