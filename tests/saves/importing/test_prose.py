"""Reading traits and actions: what is played, and that whatever is not is named."""

import random
import re

import pytest

from affray_rules.games.from_file.tactics import most_harmful_plan
from support.fights import LONG, lined_up
from support.imports import abilities, with_passages

HIT = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage"
BITE = "+4 1d6+2 piercing"
BLAST = "One foe must make a DC 13 Dexterity saving throw, taking 14 (4d6) fire damage"
LABELLED = "Dexterity Saving Throw: DC 13, one foe. Failure: 14 (4d6) Fire damage"
HALVED = "DC 13 DEX 4d6 fire, half on a pass"
EACH_TURN = "at the end of each of its turns, ending the effect on itself on a success"


def action(prose, name="Bite"):
    return with_passages(actions={name: prose})


@pytest.mark.parametrize(
    ("prose", "summary"),
    [
        (HIT, BITE),
        ("Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6 + 2) Piercing damage.", BITE),
        ("Melee Attack Roll: +4, reach 5 ft. 5 (1d6 + 2) Piercing damage.", BITE),
        ("Melee Weapon Attack +4 to hit, reach 5 ft. Hit 5 (1d6 + 2) piercing damage.", BITE),
        ("+4 to hit, d6+2 piercing", BITE),
        ("+4 (1d6+2 piercing)", BITE),
        ("+4 d6+2 + 2d6 acid (DC 9 con half)", "+4 1d6+2; then DC 9 CON 2d6 acid, half on a pass"),
        (f"{HIT} with its fangs.", BITE),
        (f"{HIT} if the target is a creature.", BITE),
        (
            f"{BLAST} and being blinded on a failed save, or half as much damage on a success.",
            "DC 13 DEX 4d6 fire, half on a pass, blinded",
        ),
        (
            f"{HIT}, and the target ignites. Until a creature takes an action to douse the fire, "
            "the target takes 3 (1d6) fire damage at the end of each of its turns.",
            f"{BITE}, ablaze (as its turn ends: 1d6 fire)",
        ),
        ("Grum gains 7 (2d6) temporary hit points.", "2d6 temp HP"),
        (
            "Grum touches a friend. The target regains 2d8 hit points and is freed "
            "from any poison.",
            "heals 2d8, ends poisoned",
        ),
        (
            "Grum halves the damage that it takes from an attack that hits it.",
            "halves the damage of a hit; reaction",
        ),
        ("Ranged: +4 to hit. Hit: 1 (1d4 − 1) cold damage.", "+4 1d4-1 cold"),
        (f"{HIT[:-7]} plus 7 (2d6) necrotic damage.", f"{BITE} + 2d6 necrotic"),
        (f"{BLAST} on a failed save, or half as much damage on a successful one.", HALVED),
        (f"{BLAST}, or half on a success.", HALVED),
        (f"{BLAST} (half on success).", HALVED),
        (f"{LABELLED}. Success: Half damage.", HALVED),
        (f"{LABELLED}. Success: half.", HALVED),
        ("One foe takes 4d6 fire damage, DC 13 Dex save for half.", HALVED),
        ("Dex save (DC 13), 4d6 fire, half on a save", HALVED),
        (f"{LABELLED}.", "DC 13 DEX 4d6 fire"),
        (
            f"{HIT} plus 10 (3d6) poison damage on a failed DC 12 Constitution saving throw.",
            f"{BITE}; then DC 12 CON 3d6 poison",
        ),
        (
            f"{HIT} plus 3d6 poison (DC 12 Con save for half)",
            f"{BITE}; then DC 12 CON 3d6 poison, half on a pass",
        ),
        (
            f"{LABELLED}, and the target has the Frightened condition until the end "
            "of its next turn.",
            "DC 13 DEX 4d6 fire, frightened (until their turn ends)",
        ),
        (
            f"{HIT}. If the target is a creature other than an undead, it must succeed on a DC 10 "
            f"Wisdom saving throw or be stunned for 1 minute. It can repeat the save {EACH_TURN}.",
            f"{BITE}; then DC 10 WIS stunned (10 rounds, a save ends it); not undead",
        ),
        (
            f"{HIT}. If the target is Large or smaller, it is grappled (escape DC 13). Until the "
            "grapple ends, it is restrained and takes 3 (1d6) acid damage at the start of each of "
            "its turns.",
            f"{BITE}; then grappled and restrained (as its turn starts: 1d6 acid, escape DC 13); "
            "not huge or gargantuan",
        ),
        (
            "Constitution Saving Throw: DC 11, one foe. First Failure: The target has the "
            "Restrained condition and repeats the save at the end of its next turn. Second Failure:"
            " The target has the Petrified condition instead of the Restrained condition.",
            "DC 11 CON restrained (a save ends it, or else petrified)",
        ),
        (
            "Wisdom Saving Throw: DC 11, a target that is Grappled. Failure: 3 "
            "(1d6) Psychic damage."
            " Success: The target is immune to this for 24 hours. Failure or Success: Grum can't "
            "take this action again until the start of its next turn.",
            "DC 11 WIS 1d6 psychic; once a round, on the grappled",
        ),
        (
            f"{HIT}, and the target's Hit Point maximum decreases by an amount equal to the damage "
            "taken.",
            f"{BITE}, drained (hp -damage, 8 hours)",
        ),
        (
            f"{HIT}, or 2 (1d4) piercing damage if the swarm is Bloodied.",
            f"{BITE}, 1d4 piercing at half HP",
        ),
        (
            f"{LABELLED}, and the target is pushed up to 10 feet away and has the Prone condition.",
            "DC 13 DEX 4d6 fire, prone (until their turn starts); is pushed up to 10 feet away",
        ),
    ],
)
def test_a_wording_is_played_in_full(prose, summary):
    monster = action(prose)
    assert (abilities(monster), monster.unplayed) == ({"Bite": summary}, ())


@pytest.mark.parametrize(
    ("prose", "played", "left"),
    [
        (f"{HIT}, and 2 (1d4) eels drop out.", BITE, "2 (1d4) eels"),
        (
            f"{HIT}. If it is raining, the target takes 7 (2d6) cold damage.",
            BITE,
            "If it is raining",
        ),
        (f"{HIT}, and the target is stunned unless it is singing.", BITE, "stunned unless"),
        (
            f"{HIT}. At dawn the target meets the following effect. Wisdom Saving Throw: DC 9. "
            "Failure: 7 (2d6) Psychic damage.",
            BITE,
            "DC 9. Failure: 7 (2d6)",
        ),
        (
            f"{HIT}, and the target must pass a DC 9 Wisdom save or be blinded. The "
            "target is deafened.",
            f"{BITE}; then DC 9 WIS blinded",
            "deafened",
        ),
        (f"{BLAST}, which a cloak halves.", "", "which a cloak halves"),
        ("It calls 2d4 rats.", "", "2d4 rats"),
        ("It calls a d6 of rats.", "", "calls 1d6 of rats"),
        (f"{HIT}, and Grum can't bite another target.", BITE, "can't bite another"),
        ("The ogre must succeed on a DC 13 Wisdom save or take 1d6 psychic damage.", "", "DC 13"),
        (
            f"{LABELLED}. Success: The target takes no damage but is poisoned.",
            "DC 13 DEX 4d6 fire",
            "but is poisoned",
        ),
    ],
)
def test_what_is_not_understood_is_left_as_a_named_reminder(prose, played, left):
    monster = action(prose)
    summary, _, reminder = abilities(monster)["Bite"].partition("not played: ")
    assert (summary.rstrip("; "), monster.unplayed) == (played, ("Bite",)) and left in reminder


@pytest.mark.parametrize(
    ("more", "name", "summary"),
    [
        (
            ", or 6 (1d8 + 2) piercing damage if used with two hands",
            "two hands",
            "+4 1d8+2 piercing",
        ),
        (" plus 7 (2d6) acid damage if the target is wet", "wet", f"{BITE} + 2d6 acid"),
        (
            ". If the target is a creature and Grum moved 20+ feet toward it, the target takes an "
            "extra 3 (1d6) damage",
            "charge",
            f"{BITE} + 1d6 piercing",
        ),
    ],
)
def test_damage_that_only_the_gm_can_judge_is_an_attack_of_its_own(more, name, summary):
    usual, variant = action(f"{HIT}{more}.").sheet.attacks
    assert usual.summary() == BITE and variant.name == f"Bite ({name})"
    assert variant.summary() == f"{summary}; {variant.only_when}"


@pytest.mark.parametrize(
    ("name", "prose", "counter"),
    [
        ("Soot (Recharge 5–6)", BLAST, "recharge 5-6"),
        ("Soot recharge 6", BLAST, "recharge 6"),
        ("Soot", f"(Recharge 4-6) {BLAST}", "recharge 4-6"),
        ("Soot", f"{BLAST}. Recharges on a 5 or 6.", "recharge 5-6"),
        ("Soot (2/Day)", BLAST, "2, refill: sleep"),
        ("Soot (Once per combat)", BLAST, "1, refill: rest"),
        ("Soot (once per short rest)", BLAST, "1, refill: rest"),
        ("Soot (Recharges after a Short or Long Rest)", BLAST, "1, refill: rest"),
    ],
)
def test_a_limit_is_a_counter(name, prose, counter):
    monster = action(prose, name)
    [soot] = monster.sheet.attacks
    assert (soot.name, monster.sheet.counter_of(soot).summary()) == ("Soot", counter)
    assert not monster.unplayed


@pytest.mark.parametrize(
    ("name", "prose"),
    [
        ("Soot (Recharges at dusk)", BLAST),
        ("Soot (3 charges)", BLAST),
        ("Soot (Daily)", BLAST),
        ("Soot (Bloodied only)", BLAST),
        ("Soot (While Enlarged)", BLAST),
        ("Soot (Recharge 1 minute)", BLAST),
        ("Soot (Recharge 5-6, 2/day)", BLAST),
        ("Soot", BLAST.replace("One foe", "Each sleeping creature")),
        ("Soot", BLAST.replace("One foe", "All humanoids within 10 feet")),
        ("Soot", BLAST.replace("One foe", "Each non-goblin")),
        ("Soot", BLAST.replace("One foe", "Each creature wearing metal armor")),
        ("Soot", f"While it is flying, {BLAST}"),
        ("Soot", "Wisdom Saving Throw: DC 9, one foe that has 0 Hit Points. Failure: 1d6 damage."),
    ],
)
def test_a_limit_that_cannot_be_played_keeps_space_from_the_action(name, prose):
    monster = action(prose, name)
    assert monster.sheet.attacks[0].only_when and monster.unplayed == ("Soot",)


def test_options_that_follow_their_heading_share_its_recharge():
    choice = {"Breaths (Recharge 5-6)": "Grum uses one of the following breaths."}
    monster = with_passages(actions=choice | {"Hot Air": BLAST, "Cold Air": BLAST, "Bite": HIT})
    spent = {each.name: each.spends for each in monster.sheet.attacks}
    assert spent == {"Hot Air": "Breaths", "Cold Air": "Breaths", "Bite": None}


@pytest.mark.parametrize(
    ("prose", "routine", "is_whole"),
    [
        ("Grum makes three Claw attacks.", "Claw Claw Claw", True),
        ("Grum attacks three times.", "Bite Bite Bite", True),
        (
            "It makes three attacks: one with its bite and two with its claws.",
            "Bite Claw Claw",
            True,
        ),
        ("It makes two attacks, using Claw or Bite in any combination.", "Claw Claw", True),
        ("It makes two Bite attacks, or it makes three Claw attacks.", "Bite Bite", True),
        ("It makes two attacks, only one of which can be a bite.", "Claw Claw", True),
        ("2 claws and a bite", "Claw Claw Bite", True),
        ("claw x2", "Claw Claw", True),
        ("It attacks twice with its claws.", "Claw Claw", True),
        ("It makes a pair of Claw attacks.", "Claw Claw", True),
        ("It makes two Claw attacks. It can't make two Bite attacks.", "Claw Claw", False),
        ("It makes two Claw attacks. Enraged, it makes three Bite attacks.", "Claw Claw", False),
        ("It makes two Claw attacks and a sting attack.", "Claw Claw", False),
        ("It makes 1d4 Claw attacks.", "", False),
        ("It makes two Claw attacks and two Horn attacks.", "Claw Claw", False),
        ("It makes two Claw attacks. If both hit, it bites.", "Claw Claw", False),
    ],
)
def test_a_multiattack(prose, routine, is_whole):
    monster = with_passages(actions={"Multiattack": prose, "Bite": HIT, "Claw": HIT})
    assert " ".join(monster.sheet.multiattack) == routine
    assert monster.unplayed == (() if is_whole else ("Multiattack",))


def test_other_sections_and_actions_made_of_others():
    monster = with_passages(
        traits={
            "Pounce": "If Grum moves at least 20 ft. straight toward a creature and then hits it "
            "with a bite attack on the same turn, that target must succeed on a DC 12 Strength "
            "saving throw or be knocked prone."
        },
        actions={
            "Multiattack": "It uses Soot and makes two Bite attacks.",
            "Bite": HIT,
            "Soot": BLAST,
        },
        bonus_actions={"Snap": "Grum makes one Bite attack."},
        reactions={"Parry": "Grum adds 2 to its AC against one melee attack that would hit it."},
        legendary_actions={
            "": "It has 2 legendary actions.",
            "Nip (Costs 2 Actions)": "It makes a bite attack.",
        },
        lair_actions={"": "The roof falls."},
    )
    assert abilities(monster) == {
        "Bite": BITE,
        "Soot": "DC 13 DEX 4d6 fire; with attacks",
        "Snap": f"{BITE}; bonus action",
        "Parry": "a melee hit on them needs 2 more; reaction",
        "Nip": f"{BITE}, costs 2 of Legendary actions",
        "Pounce": f"{BITE}; then DC 12 STR prone (until their turn starts); "
        "if it moves at least 20 ft. straight at its target",
        "Lair actions": "not played: they are in its stat block",
    }
    assert [each.uses for each in monster.sheet.counters] == [2]


@pytest.mark.parametrize(
    ("prose", "summary"),
    [
        (
            "Grum has advantage on saves against being charmed or frightened.",
            "advantage on saves: charmed and frightened",
        ),
        (
            "Advantage on attacks if an ally is adjacent to the target.",
            "attacks at advantage; with ally near",
        ),
        (
            "Grum regains 5 hit points at the start of its turn. If Grum takes fire damage, this "
            "trait doesn't function on Grum's next turn.",
            "as its turn starts: heals 5; stopped by fire",
        ),
        (
            "A creature that hits Grum with a melee attack takes 3 (1d6) acid damage.",
            "when hit in melee: 1d6 acid",
        ),
        (
            "Any creature that starts its turn within 5 feet of Grum must pass a DC "
            "9 Con save or be "
            "poisoned until the start of its next turn.",
            "as a foe's turn starts next to it: DC 9 CON poisoned "
            "(until their turn starts); within 5 feet",
        ),
        (f"Grum bursts when it dies. {LABELLED}.", "as it dies: DC 13 DEX 4d6 fire"),
        (
            "When Grum dies, 1d4 imps hatch.",
            "as it dies: not played: When Grum dies, 1d4 imps hatch",
        ),
        ("Grum can hold its breath for 15 minutes.", None),
    ],
)
def test_a_trait_is_known_by_what_it_says(prose, summary):
    assert abilities(with_passages(traits={"Gift": prose})).get("Gift") == summary


@pytest.mark.parametrize(
    "prose",
    [
        "Nearby enemies have advantage on saving throws against poison.",
        "Each ally regains 5 hit points at the start of its turn.",
        "In water it regains 5 hit points at the start of its turn.",
        "Grum's mount has advantage on saving throws against poison.",
        "It deals 1d6 more and regains 1d4 hit points (included in the attack).",
    ],
)
def test_a_trait_that_is_not_plainly_its_own_is_only_a_reminder(prose):
    [trait] = with_passages(traits={"Odd": prose}).sheet.list_of_traits
    assert trait.unplayed and not (trait.heal or trait.save_advantage)


@pytest.mark.parametrize(
    ("name", "prose"),
    [
        ("Odd", "It regains 5 hit points at the start of its turn. This only works in darkness."),
        ("Legendary Resistance", "If it fails a save, it can succeed instead, and loses 20 HP."),
    ],
)
def test_a_catch_in_a_trait_that_is_played_is_named(name, prose):
    [unplayed] = with_passages(traits={name: prose}).unplayed
    assert unplayed.startswith(name)


def test_a_legendary_action_that_speaks_of_them_is_no_introduction():
    monster = with_passages(legendary_actions={"Rest": "It regains 2 legendary actions."})
    assert monster.unplayed == ("Rest",) and monster.sheet.counters[0].uses == 3


def test_how_many_it_can_hold_is_not_how_many_it_swallows():
    [gulp] = action(LABELLED.replace("foe", "foe (it can hold up to two creatures)")).sheet.attacks
    assert gulp.targets == 1


def test_space_aims_at_no_second_target_who_lacks_what_it_needs():
    crush = BLAST.replace("One foe", "Each creature grappled by Grum")
    play = lined_up("5e", B=action(crush).sheet.to_short_dict() | {"name": "B"})
    play.do("add Rook hp 30 side party")
    play.do("condition A grappled")
    plan = most_harmful_plan(play.fight, play["B"])
    assert [one.name for one in plan.targets] == ["A"]


def test_lists_of_spells():
    monster = with_passages(
        traits={
            "Spellcasting": "Grum is a 5th-level spellcaster. Its spellcasting ability is Charisma "
            "(spell save DC 14, +7 to hit with spell attacks).\nCantrips (at will): fire bolt\n"
            "1st level (4 slots): shield, Grum's Grin\n3rd level (2 slots): fireball"
        },
        actions={"Innate": "At will: Melf's Acid Arrow (level 3 version)\n2/Day Each: Fear, Sleep"},
        bonus_actions={
            "Hop (3/Day)": "Grum casts Misty Step, using the same spellcasting ability."
        },
    )
    grum = monster.sheet
    assert (grum.dc_of_spells, grum.bonus_of_spells, grum.modifier_of_spells) == (14, 7, 3)
    uses = {"Hop": 3, "Fear": 2, "Sleep": 2, "Slots 1": 4, "Slots 3": 2}
    assert {each.name: each.uses for each in grum.counters} == uses and grum.level_as_caster == 5
    spells = {each.name: each for each in grum.list_of_spells}
    assert (spells["Acid Arrow"].level, spells["Acid Arrow"].at_will) == (3, True)
    assert spells["Misty Step"].spends == "Hop" and spells["Fireball"].half
    assert monster.unplayed == ("Grum's Grin",)


def test_what_was_read_is_what_a_fight_does():
    sting = f"{HIT} plus 10 (3d6) poison damage on a failed DC 12 Constitution saving throw."
    grum = with_passages(
        actions={"Bite": sting, "Soot (Recharge 6)": f"{LABELLED}. Success: half."}
    )
    play = lined_up("5e", B=grum.sheet.to_short_dict() | {"name": "B"})
    assert play.do("attack B A Bite", B="15 3", A="12")["A"].health == 25
    assert play.do("attack B A Soot", B="3333", A="13")["A"].health == 19
    play.refuses("attack B A Soot", "Soot")


# Each {d} becomes dice that no other has, and each {n} a DC.
OPENINGS = [
    "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: {d} cold damage",
    "Melee Attack Roll: +5, reach 10 ft. {d} Cold damage",
    "+5 to hit, {d} cold",
    "Each creature in a 15-foot cone must make a DC {n} Wisdom saving throw, "
    "taking {d} cold damage",
    "Wisdom Saving Throw: DC {n}, one creature. Failure: {d} Cold damage",
    "Grum regains {d} hit points at the start of its turn",
    "When Grum dies, each creature must pass a DC {n} Dex save or take {d} fire damage",
    "Grum casts Fear (spell save DC {n})",
    "Grum makes one Claw attack",
    "Grum hums",
]
ALWAYS = [" plus {d} acid damage", ", and the target is grappled (escape DC {n})"]
SOMETIMES = [
    " plus {d} acid damage if the moon is up",
    ", or {d} acid damage against giants",
    " plus {d} acid damage on a failed DC {n} Con save",
    ", and the target must succeed on a DC {n} Str save or take {d} force damage",
    ". If the target is asleep, it takes {d} psychic damage",
    ". Next dawn, the target takes {d} necrotic damage",
    ", and {d} bats fly out",
    ". While grappled, the target takes {d} acid damage at the start of each of its turns",
    ". A DC {n} Medicine check stops it",
    " (or {d} when angry)",
]
OTHERS = [
    ", or half as much on a success",
    ". Success: Half damage",
    ", halved by wool",
    " (Recharge 5-6)",
    ". It recharges in rain",
    ". It does this three times",
]


def generated(rng):
    """Return a passage, and the dice in it that a plain hit must not deal."""
    numbers = iter(rng.sample(range(11, 60), 20))

    def filled(template):
        text = re.sub("{d}", lambda _: f"{next(numbers)}d6", template)
        return re.sub("{n}", lambda _: str(next(numbers)), text)

    text, conditional = filled(rng.choice(OPENINGS)), []
    for template in rng.sample(ALWAYS + SOMETIMES + OTHERS, rng.randint(0, 4)):
        text += (piece := filled(template))
        conditional += re.findall(r"\d+d6", piece) if template in SOMETIMES else []
    words = text.split(" ")
    if rng.random() < 0.4:  # A slip, which makes a wording that nobody foresaw.
        words[rng.randrange(len(words))] = rng.choice(["", "verily", "or", "not", "and"])
        conditional = []
    return " ".join(filter(None, words)), conditional


@pytest.mark.parametrize("section", ["actions", "traits", "legendary_actions"])
def test_every_figure_is_played_or_else_its_passage_is_a_named_reminder(section):
    rng = random.Random(section)
    for _ in range(3000 if LONG else 150):
        prose, conditional = generated(rng)
        passages = {"actions": {"Claw": HIT}}
        passages.setdefault(section, {})["Trick"] = prose
        monster = with_passages(**passages)
        grum = monster.sheet
        own = [
            each
            for each in (*grum.attacks, *grum.list_of_traits, *grum.list_of_spells)
            if each.name != "Claw"
        ]
        said = " ".join(each.summary() for each in own) + f" DC {grum.dc_of_spells}"
        is_named = bool(monster.unplayed)
        assert (
            is_named == any(not each.is_played_in_full for each in own if each.name != "Fear")
            or "Fear" in prose
        ), prose
        for figure in re.findall(r"\d+d6|DC \d+", prose):
            assert figure in said, prose
            reminders = (part for each in own for part in each.parts() if figure in part.note)
            assert all(part.unplayed for part in reminders), prose
        if re.search("[Hh]al[fv]", prose):
            assert is_named or "half on a pass" in said, prose
        if re.search("[Rr]echarge", prose):
            assert is_named or any(each.recharge for each in grum.counters), prose
        assert is_named or "three times" not in prose, prose
        plain = [each for each in own if each.rolls_to_hit and not each.only_when]
        assert not any(dice in str(each.damage) for each in plain for dice in conditional), prose


def test_a_long_run_of_letters_is_no_trouble():
    monster = action("Grum uses one of the following. " + "a" * 100_000)
    assert monster.unplayed == ("Bite",)


@pytest.mark.parametrize(
    ("section", "prose", "guess"),
    [
        (
            "traits",
            "Any creature that starts its turn within 5 feet of Grum must succeed on a DC 10 "
            "Constitution saving throw or be poisoned.",
            "on its foes only",
        ),
        ("actions", "+5 to hit, 1d4+1d6 poison", "All of 1d4+1d6 is taken as poison"),
        ("actions", LABELLED.replace("foe", "creature Grappled by Grum"), "from anyone"),
    ],
)
def test_what_is_played_only_roughly_is_said(section, prose, guess):
    assert guess in " ".join(with_passages(**{section: {"Odd": prose}}).guesses)


def test_a_spell_on_itself_is_cast_on_no_friend():
    [spell] = action("Grum casts Invisibility on itself.").sheet.list_of_spells
    assert spell.aim == "self"
