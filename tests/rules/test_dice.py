from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affray_rules.dice.counting import DROP_LOWEST, FROM_1_TO_100, SUM
from affray_rules.dice.distribution import Distribution
from affray_rules.dice.expression import parse_dice
from affray_rules.dice.faces import read_faces
from affray_rules.dice.pool import Pool
from affray_rules.errors import Refusal
from affray_rules.games.terrisi.counting import COMBAT, PLAIN

FIVE = Pool(5, 6, COMBAT, 4)
D100 = Pool(1, 100, FROM_1_TO_100)


@pytest.mark.parametrize(
    ("text", "means", "label"),
    [
        ("0d6", "0d6", ""),
        ("3D6+2", "3d6+2", ""),
        ("d6+2", "1d6+2", ""),
        ("2d6+1d4+3", "2d6+1d4+3", ""),
        ("3d6 dex check", "3d6", "dex check"),
        ("2d6 − 1", "2d6-1", ""),
        ("d%", "1d100", ""),
        ("-1d4 + 9 for goblin 2", "-1d4+9", "for goblin 2"),
        *((text, "4d6kh3", "") for text in ("4d6k3", "4D6 KH 3", "4d6dl1", "4d6pl1")),
        ("3d6dh1", "3d6kl2", ""),
        ("1d20+5 adv", "2d20kh1+5", ""),
        ("1d4 + d20 + d20 dis stealth", "1d4+2d20kl1+1d20", "stealth"),
        ("1d20 without advantage", "1d20", "without advantage"),
        ("3d6 !", "3d6!", ""),
        ("2d6 ro < 3", "2d6ro<3", ""),
        ("4d6ro1kh3", "4d6ro1kh3", ""),
        ("7d6 > 3", "7d6>=4", ""),
        ("4df", "4dF", ""),
        ("d66", "d66", ""),
        ("2d66", "2d66", ""),
        ("(2d6+3) * 2", "(2d6+3)*2", ""),
        ("1d10 x 10", "1d10*10", ""),
        ("8d6/2", "8d6/2", ""),
        ("1d20 + (7 - 10) / 2", "1d20-2", ""),
        ("(2+3)d6 + max(1, 2)", "5d6+2", ""),
        ("2d10+8 piercing + 2d6 fire", "2d10+2d6+8", "piercing, fire"),
        ("1d20+5 vs 15", "1d20+5 vs 15", ""),
        ("1d20+5vs15 to climb", "1d20+5 vs 15", "to climb"),
        ("1d20 adv hide VS 12", "2d20kh1 vs 12", "hide"),
        *((f"2d6 {w}", "2d6", w) for w in ("rocks", "vs goblin", "kobolds", "xorn", "half-orc")),
    ],
)
def test_dice_are_read_as_a_person_means_them(text, means, label):
    assert (str(parse_dice(text)), parse_dice(text).label) == (means, label)


@pytest.mark.parametrize(
    ("text", "column"),
    [("", 1), ("3d", 2), ("2d6+", 5), ("2d6 3", 5), ("2d6/0", 5), ("4d6kh5", 4), ("2 d6", 3)]
    + [
        *(("1d1!", 4), ("6/1d4", 3), ("2d6 adv", 5), ("4d6!kh3", 1), ("1d6ro7", 4), ("(1d6", 5)),
        *(
            ("1d6*999999*999999", 12),
            ("1d6" + "*1" * 5000, 105),
            ("(1d4)d6", 1),
            ("1d20 vs 5+2", 6),
        ),
        ("2d6 plus 3", 5),
        ("4d6 drop lowest", 5),
        ("2d6 level-2 spell", 5),
        ("d0", 1),
        ("999999d6", 1),
        ("(" * 5000, 52),
    ],
)
def test_what_does_not_parse_points_at_the_place(text, column):
    with pytest.raises(Refusal, match=f"column {column}"):
        parse_dice(text)


@pytest.mark.parametrize("typed", ["66541", "6 6 5 4 1", "6,6,5,4,1", " 66 541 "])
def test_faces_can_be_typed_in_several_ways(typed):
    assert read_faces(typed, FIVE)[:2] == ((6, 6, 5, 4, 1), 5)


@pytest.mark.parametrize(
    ("typed", "result"), [("73", 73), ("7 3", 73), ("70 3", 73), ("00", 100), ("5", 5), ("=9", 9)]
)
def test_percentile_faces(typed, result):
    assert read_faces(typed, D100).result == result


@pytest.mark.parametrize(
    ("typed", "pool", "reason"),
    [
        ("6 7 2", Pool(3), "no face 7"),
        ("6 2", Pool(3), "needs 3 faces"),
        ("=19", Pool(3), "cannot come to 19"),
        ("=11", FIVE, "cannot come to 11"),
        ("=1", Pool(1, 6, COMBAT, 6), "cannot come to 1"),
        ("731", D100, "percentile"),
        ("21", Pool(1, 20), "no face 21"),
        ("six", Pool(1), "not a throw"),
    ],
)
def test_impossible_faces_are_refused(typed, pool, reason):
    with pytest.raises(Refusal, match=reason):
        read_faces(typed, pool)


@pytest.mark.parametrize("counting", [COMBAT, PLAIN, SUM, DROP_LOWEST])
@pytest.mark.parametrize("target", [2, 4, 6])
def test_odds_equal_a_count_of_every_throw(counting, target):
    pool = Pool(4, 6, counting, target)
    assert pool.distribution() == Distribution.of(map(pool.score, product(range(1, 7), repeat=4)))


@pytest.mark.parametrize("dice", [0, 5, 13, 40])
def test_odds_equal_icepools(dice):
    ours = Pool(dice, 6, COMBAT, 4).distribution() - Pool(dice + 1, 6, COMBAT, 3).distribution()
    theirs = dice @ icepool.Die([-1, 0, 0, 1, 1, 2]) - (dice + 1) @ icepool.Die([-1, 0, 1, 1, 1, 2])
    assert {n: Fraction(ways, ours.total) for n, ways in ours} == {
        n: theirs.probability(n) for n in theirs.outcomes()
    }


@given(st.text("0123456789dD%+-− xk=,é²()*/!<>hlF", max_size=14) | st.text(max_size=8))
def test_any_text_is_dice_or_a_refusal(text):
    try:
        dice = parse_dice(text)
    except Refusal as refusal:
        assert "column" in str(refusal)
    else:
        assert parse_dice(dice.format_with_labels()) == dice


@given(st.text("0123456789 ,=-²٣", max_size=9), st.sampled_from([FIVE, D100, Pool(2, 20)]))
def test_any_text_is_a_possible_throw_or_a_refusal(text, pool):
    try:
        assert pool.can_score(read_faces(text, pool).result)
    except Refusal as refusal:
        assert str(refusal).endswith(".")
