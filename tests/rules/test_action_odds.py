"""The odds of a whole action, against the engine itself playing every throw."""

from fractions import Fraction

import pytest

from affray_rules.dice.faces import Throw
from affray_rules.engine import turns
from affray_rules.engine.draft import Draft
from affray_rules.games.terrisi.action_odds import action_odds
from affray_rules.games.terrisi.exchange import exchange
from affray_rules.text import plain
from support.fights import mail, terrisi, weapon


class Undecided(Exception):
    pass


class Scripted:
    def __init__(self, results):
        self.results = iter(results)

    def throw(self, request):
        if (result := next(self.results, None)) is None:
            raise Undecided(request.roll)
        return Throw((), result)


def endings(fight, results=(), chance=Fraction(1)):
    """Each way that the round can end, with its chance."""
    draft = Draft(fight.copy(), Scripted(results))
    try:
        while draft.fight.round == fight.round:
            turns.play_beat(draft)
    except Undecided as undecided:
        (roll,) = undecided.args
        ways = {
            result: Fraction(n, roll.pool.distribution().total)
            for result, n in roll.pool.distribution()
        }
        if roll.label == "morale":
            ways = {0: 1 - roll.chance(), roll.need: roll.chance()}
        for result, likelihood in ways.items():
            yield from endings(fight, (*results, result), chance * likelihood)
    else:
        yield draft.fight, chance


@pytest.mark.parametrize(
    ("a", "b", "answer"),
    [
        (weapon(weight="light") | {"ws": 0}, {"ws": 0, "shield": True}, "block B"),
        ({"attacks": 2}, mail(hp=1) | {"wounds": 9, "morale": True}, "pass B"),
        ({"wounds": 8}, {"attacks": 2, "wounds": 5}, "attack B A"),
        (weapon(type="polearm"), {"attacks": 2}, "attack B A"),
    ],
)
def test_every_blow_of_an_action_is_counted(a, b, answer):
    play = terrisi(A={"ws": 1} | a, B={"ws": 1} | b).do("attack A B", answer)
    fight, one, other = play.fight, play["A"], play["B"]
    odds = action_odds(fight, exchange(fight, one, one.order), other.order)
    ends = list(endings(fight))
    for harm, tag in ((odds.dealt, "b"), (odds.taken, "a")):
        wounds = sum(chance * end[tag].sheet.hurt for end, chance in ends)
        drop = sum(chance for end, chance in ends if end[tag].health <= 0)
        morale = sum(chance for end, chance in ends if end[tag].morale_rolls)
        assert harm == pytest.approx((wounds, drop, morale))
    assert odds.exchanges == 2


def test_an_action_too_long_to_follow_says_that_it_gives_the_first_blow():
    play = terrisi(A={"attacks": 20, "ws": 30}, B={"wounds": 9999})
    assert "first blow: " in plain(play.session.parse("attack A B").odds())


def test_the_drain_of_two_spells_is_added_up():
    play = terrisi(A={"str": 6, "spells": ["Ember", "Mend"]})
    assert "drained" not in plain(play.session.parse("cast A Ember B").odds())
    says = plain(play.do("cast A Ember B").session.parse("cast A Mend A").odds())
    assert says.startswith("drained to 0: 47% · Ember: B resists") and "Mend: A resists" in says
