"""Keeping, exploding, rerolling and arithmetic: odds, typed faces, and where they go."""

import json
from fractions import Fraction
from random import Random

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affray_rules.dice.distribution import NOTHING, Distribution
from affray_rules.dice.expression import parse_dice
from affray_rules.dice.faces import read_faces
from affray_rules.dice.sources import throw_at_random
from affray_rules.errors import Refusal
from affray_saves.fights import loading
from support.fights import freeform, terrisi, tnt
from support.shell import affray


@st.composite
def pools(draw):
    """Notation, and the same dice as icepool builds them."""
    count, sides = draw(st.integers(1, 5)), draw(st.sampled_from([2, 4, 6, 10]))
    text, die = f"{count}d{sides}", icepool.d(sides)
    face, keep = draw(st.integers(1, sides)), draw(st.integers(1, count))
    if face < sides and draw(st.booleans()):
        text, die = f"{text}ro<={face}", die.reroll(range(face + 1), depth=1)
    return draw(
        st.sampled_from(
            [
                (text, count @ die),
                (f"{text}kh{keep}", die.highest(count, keep)),
                (f"{text}kl{keep}", die.lowest(count, keep)),
                (f"{text}>={face}", count @ die.map(lambda n: int(n >= face))),
                (f"{text}<{face}", count @ die.map(lambda n: int(n < face))),
                (f"{count}dF", count @ icepool.Die([-1, 0, 1])),
                ("d66", 10 * icepool.d6 + icepool.d6),
            ]
        )
    )


@given(pools(), pools(), st.integers(1, 5), st.integers(0, 5))
def test_odds_equal_icepools(first, second, number, form):
    (a, x), (b, y) = first, second
    text, theirs = [
        lambda: (f"{a} - {b}", x - y),
        lambda: (f"({a} + {number}) * {b}", (x + number) * y),
        lambda: (f"({a} - {b}) / {number}", (x - y) // number),
        lambda: (f"{a} fire + {b} cold half", (x + y) // 2),
        lambda: (f"max({a}, {b})", icepool.highest(x, y)),
        lambda: (f"-{a} x {number}", -x * number),
    ][form]()
    dice = parse_dice(text)
    ours = dice.distribution()
    assert {n: Fraction(ways, ours.total) for n, ways in ours} == {
        n: theirs.probability(n) for n in theirs.outcomes() if theirs.quantity(n)
    }
    assert dice.mean() == pytest.approx(float(theirs.mean()))
    assert parse_dice(str(dice)).distribution() == ours


@given(st.integers(1, 4), st.sampled_from([2, 3, 6, 10]))
def test_exploding_odds_equal_icepools_and_miss_less_than_a_billionth(count, sides):
    dice = parse_dice(f"{count}d{sides}!")
    ours, theirs = dice.distribution(), count @ icepool.d(sides).explode(depth=45)
    assert 1 - Fraction(sum(ours.ways), ours.total) < 1e-9
    for total, ways in ours:
        assert ways / ours.total == pytest.approx(float(theirs.probability(total)), abs=1e-11)
    (pool,) = dice.whole.pools()
    assert [n for n in range(30) if pool.can_score(n)] == [n for n, _ in ours if n < 30]


@pytest.mark.parametrize(
    ("dice", "typed", "result"),
    [
        ("4d6kh3", "6142", 12),
        ("2d20kl1", "17 3", 3),
        ("3d6!", "6 2 3 6 1", 18),
        ("5d6!>=5", "651231", 2),
        ("2d6ro<3", "1 5 2", 7),
        ("4d6ro1kh3", "1345 6", 15),
        ("4dF", "+0--", -1),
        ("d66", "35", 35),
    ],
)
def test_typed_faces(dice, typed, result):
    (pool,) = parse_dice(dice).whole.pools()
    assert read_faces(typed, pool).result == result
    random = Random(1).random
    for thrown in (throw_at_random(pool, random) for _ in range(50)):
        assert read_faces(pool.as_typed(thrown.faces), pool)[:2] == thrown[:2]


@pytest.mark.parametrize(
    ("dice", "typed", "reason"),
    [
        ("3d6!", "623", "needs 4 faces, not 3: one more for each 6"),
        ("2d6ro1", "15", "then the dice rolled again"),
        ("1d6!", "=6", "cannot come to 6"),
        ("4dF", "1231", r"\+, 0 or -"),
        ("d66", "37", "no face 7"),
    ],
)
def test_impossible_faces(dice, typed, reason):
    with pytest.raises(Refusal, match=reason):
        read_faces(typed, *parse_dice(dice).whole.pools())


@pytest.mark.parametrize("dice", ["1000d1000kh500", "900d6!", "1d1000*1d1000", "200d20kh100"])
def test_odds_that_would_take_too_long_are_refused(dice):
    assert "odds" in affray("odds", dice, status=1).err.lower()
    assert "=" in affray("roll", dice).out


@pytest.mark.parametrize(
    ("terms", "means"),
    [
        (["1d6"] * 1000, "1000d6"),
        (["1d6 fire "] * 1000, "1000d6"),
        (["1d6 - 1d6"] * 500, "1000d6 - 3500"),
        (["1d4", "1d6", "1d8"] * 300, "300d4 + 300d6 + 300d8"),
        (["(" + "+".join(["1d6"] * 20) + ")"] * 50, "1000d6"),
        (["2d6kh1 - 2d6kl1"] * 250, "+".join(["2d6kh1"] * 500) + "-1750"),
    ],
    ids=["alike", "labelled", "subtracted", "mixed", "bracketed", "kept"],
)
def test_the_odds_of_a_long_sum_are_not_added_term_by_term(terms, means, monkeypatch):
    monkeypatch.setattr(Distribution, "__add__", lambda *_: pytest.fail("added term by term"))
    odds = parse_dice("+".join(terms)).distribution()
    assert odds == parse_dice(means).distribution()
    assert sum(odds.ways) == odds.total


@given(st.lists(st.tuples(pools(), st.sampled_from("+-"), st.integers(1, 12)), max_size=3))
def test_the_odds_of_a_sum_equal_those_of_its_terms_added_one_by_one(kinds):
    terms = [sign + text for (text, _), sign, repeats in kinds for _ in range(repeats)]
    terms += ["+1d4*2", "-1d4!"]
    one_by_one = sum((parse_dice(term).distribution() for term in terms), NOTHING)
    assert parse_dice("".join(terms)).distribution() == one_by_one


@pytest.mark.parametrize(
    ("terms", "limit"),
    [
        (["1d8"] * 1000, "6,000 results"),
        (["1d6!"] * 1000, "6,000 results"),
        ([f"{count}d20kh10" for count in range(20, 45)], "a second of arithmetic"),
        (["1000d2kh500"], "a second of arithmetic"),
        (["max(500d6, 500d6)"], "a second of arithmetic"),
        (["1d6*30000", "100d6"], "a second of arithmetic"),
    ],
    ids=["plain", "exploding", "many kept", "one kept", "compared", "multiplied"],
)
def test_a_sum_that_is_too_much_work_is_refused_with_its_limit(terms, limit):
    message = affray("odds", "+".join(terms), status=1).err
    assert limit in message and len(message) < 200


def test_a_mean_has_the_same_limit_on_its_work():
    assert parse_dice("+".join(["1d1000"] * 1000)).mean() == 500_500
    with pytest.raises(Refusal, match="a second of arithmetic"):
        parse_dice("+".join(f"{count}d20kh30" for count in range(50, 60))).mean()


@pytest.mark.parametrize("game", [terrisi, tnt, freeform])
def test_every_game_takes_them_and_its_save_keeps_them(game):
    play = game().do("hurt A 4d6kh3 - 2d4ro1 + 1d6! - 2", gm="6142 144 61")
    assert play["A"].sheet.hurt == 12 - 8 + 7 - 2
    assert "6 (1) 4 2 = 12" in play.log and "6! 1 = 7" in play.log
    assert loading.load(play.session.file.path).history.now == play.fight


def test_dice_go_wherever_a_number_does():
    play = freeform().do("temp A 1d4+4", gm="3").do("temp A +1d4", gm="2")
    assert play.stats("A")["temp_hp"] == 9
    assert play.do("init B,C 1d20+2", B="5", C="9")["C"].initiative == 11
    assert play.do("condition A prone 1d4 ac -1d4", gm="3 2")["A"].conditions[0].last_round == 3
    assert play.stats("A")["ac"] == 8
    assert play.do("set B health -=1d6", gm="4")["B"].health == 6
    play.do("add Rat 1d4 hp 1d6 init 3", gm="2 5 1")
    assert [play[name].health for name in ("Rat 1", "Rat 2")] == [5, 1]
    play = terrisi().do("add Imp 2 wounds 2d4", gm="11 44").do("end", "rest 1d6", gm="4")
    assert [play[name].health for name in ("Imp 1", "Imp 2")] == [2, 8] and "4 turns" in play.log


def test_a_roll_against_a_number_gives_its_chance_and_its_verdict():
    play = freeform()
    assert play.session.parse("roll 1d20+5 vs 15").odds()[0].text == "passes 55%"
    assert play.do("roll 2d1 vs 2").log.endswith("= 2: passes")
    assert affray("roll", "2d1 vs 3").out.strip().endswith("fails")
    odds = json.loads(affray("odds", "2d4kh1 vs 4", "--json").out)
    chances = {"1": 1 / 16, "2": 3 / 16, "3": 5 / 16, "4": 7 / 16}
    assert odds == {"mean": 3.125, "chances": chances, "passes": 7 / 16}
