"""A delver's own figures, for their player's page and for a printed sheet."""

from affray_rules.engine.fight import Cast
from affray_rules.engine.panes import Card, Figure, Panel, stat_on_a_card, supply_on_a_card
from affray_rules.text import Gauge

from .attacks import attack_of, attacks_due
from .damage import armor_absorbs
from .delver import Delver, TntFight
from .levels import xp_for_next_level
from .magic import cost_of, discount
from .sheet import ATTRIBUTES, Spell


def card_of(fight: TntFight, one: Delver) -> Card:
    """Return their attack, their armor, their MAG and what each spell would cost them."""
    sheet, attack = one.sheet, attack_of(one)
    bow = None if sheet.mr or sheet.bow() is sheet.in_hand() else sheet.bow()
    melee = " in melee" if bow else ""
    figures = [
        Figure(f"To hit{melee}", f"{attack.chance}%"),
        Figure(f"Damage{melee}", str(attack)),
        Figure("Absorbs", str(armor_absorbs(fight, one))),
    ]
    if attacks_due(one) > 1:
        figures.append(Figure("Attacks", str(attacks_due(one))))
    if sheet.mr:
        return Card("Hits", figures)
    figures.append(Figure("Adds", f"{one.adds:+}"))
    # A caster spends MAG, and then ST.
    spent = ("mag", "st") if sheet.spells else ()
    supplies = [
        supply_on_a_card(name.upper(), one.score(name), getattr(sheet, name)) for name in spent
    ]
    figures += [
        stat_on_a_card(name.upper(), one.score(name), getattr(sheet, name))
        for name in ATTRIBUTES
        if name not in (*spent, "con") and one.score(name) != getattr(sheet, name)
    ]
    actions = [Figure(spell.name, describe_cost(fight, one, spell)) for spell in sheet.spells]
    actions += [Figure(scroll.name, scroll.summary()) for scroll in sheet.scrolls]
    if bow:
        shot = attack_of(one, "shoot")
        actions.insert(0, Figure(bow.name, f"{shot.chance}% to hit, {shot}"))
    return Card("CON", figures, supplies, actions)


def describe_cost(fight: TntFight, one: Delver, spell: Spell) -> str:
    """Return the MAG that a spell costs them at its own level, after what a mage saves."""
    if not spell.heals:
        return f"{cost_of(fight, one, spell, Cast(spell=spell.name, targets=()))} MAG"
    saving = discount(one, spell.level)
    return f"{spell.cost} MAG a CON" + (f", less {saving} in all" if saving else "")


def _progress_figures(one: Delver) -> list[Figure]:
    """Return a printed sheet's figures for their experience, and for any raises to choose."""
    xp, level = one.sheet.xp, one.sheet.level
    raises = [Figure(f"Level {reached}", "a raise to choose") for reached in one.sheet.raises]
    needed = xp_for_next_level(level)
    if needed is None:
        return [Figure("Experience", f"{xp:,} xp"), *raises]
    return [Figure(f"To level {level + 1}", f"{xp:,} of {needed:,} xp", Gauge(xp, needed)), *raises]


def printed_panels(fight: TntFight, one: Delver) -> list[Panel]:
    """Return how they fight, what their spells cost them, and how near their next level is."""
    sheet = one.sheet
    attack = attack_of(one)
    fighting = [
        Figure("To hit", f"{attack.chance}%"),
        Figure("Damage", str(attack)),
        Figure("Attacks", str(attacks_due(one))),
        Figure("Armor absorbs", str(armor_absorbs(fight, one))),
    ]
    if sheet.mr:
        return [Panel("In a fight", fighting)]
    weapon = sheet.in_hand()
    fighting = [
        Figure("In hand", weapon.name if weapon else "Fists"),
        Figure("Combat adds", f"{one.adds:+}"),
        *fighting,
        Figure("Weight carried", str(sheet.load)),
    ]
    if not sheet.calling:  # The sheet names no class, so say which one they play as.
        fighting.insert(0, Figure("Class", sheet.role))
    costs = [Figure(spell.name, describe_cost(fight, one, spell)) for spell in sheet.spells]
    return [
        Panel("In a fight", fighting, instead_of=("wielding",)),
        Panel("Spell costs, after discounts", costs),
        # A kill earns the monster's rating.
        Panel(
            "Progress", _progress_figures(one), instead_of=("xp", "raises"), gives_foes_away=True
        ),
    ]
