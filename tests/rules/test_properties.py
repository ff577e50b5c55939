from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from affray_rules.commands.flow import next_beat
from affray_rules.decide import commands_of, decide, decision_of
from affray_rules.dice.sources import RandomDice
from affray_rules.engine.draft import Draft
from affray_rules.engine.event import evolve
from affray_rules.engine.fight import Fight
from affray_rules.engine.orders import DeclaringRounds, armed_for
from affray_rules.engine.turns import pending
from affray_rules.errors import Refusal
from affray_rules.games import TITLES, game_named
from affray_rules.language.library import Library
from affray_rules.tactics import cache
from affray_rules.words import quote, split
from affray_saves.content.config import Config
from affray_saves.fights import loading
from affray_saves.play import starting
from support.fights import LONG, Play, new
from support.monkey import LINE_UPS, WORDS, fight_of, random_command

pytestmark = pytest.mark.slow

SEEDS = range(400 if LONG else 3)


@pytest.fixture(params=[(rules, seed) for rules in LINE_UPS for seed in SEEDS], ids=str)
def wild(request):
    """A fight of random commands, and the live state after each step in effect."""
    rules, seed = request.param
    random = Random(seed)
    session = fight_of(rules, random)
    states = {0: session.history.at(0), session.history.position: session.fight.copy()}
    for _ in range(150):
        before, steps = session.fight.copy(), list(session.history.steps)
        try:
            session.run(random_command(session, random))
        except Refusal:
            assert session.fight == before
        if session.history.in_effect[:-1] != steps[: session.history.position]:
            states.clear()  # An amendment has changed the past.
        states[session.history.position] = session.fight.copy()
    return session, states


def test_replay_reload_and_undo_all_give_the_live_state_and_no_turn_repeats(wild):
    session, states = wild
    history, reloaded = session.history, loading.load(session.file.path).history
    assert reloaded.position == history.position
    assert [step.events for step in reloaded.steps] == [step.events for step in history.steps]

    fight, turns = Fight(history.game, history.game.settings()), Counter()
    for number, step in enumerate(history.in_effect):
        for event in step.events:
            if event.kind == "round-began":
                # Surprise ends a moment before the round does.
                freed = {e.who for e in step.events if e.kind == "condition-ended"}
                assert {turn.who for turn in pending(fight)} <= freed, "a turn was skipped"
            evolve(fight, event)
            if event.kind == "turn-ended":
                turns[fight.round, event.who] += 1
        assert fight == states.get(number, fight) == reloaded.at(number)
        assert not fight.running or fight.turn in pending(fight) or not pending(fight)
    assert set(turns.values()) <= {1}

    if history.position:
        session.run("undo")
        session.run("redo")
    assert session.fight == fight


def test_what_is_kept_between_beats_is_what_would_be_worked_out_afresh(wild, monkeypatch):
    def played(fight, afresh):
        draft = Draft(fight.copy(), RandomDice(1))
        with suppress(Refusal):
            for _ in range(25):
                if afresh:
                    draft.fight = draft.fight.copy()
                    monkeypatch.setattr(cache, "_answers", {})
                decide(draft, next_beat.run)
        for one in draft.fight if isinstance(fight.game.rounds, DeclaringRounds) else ():
            order = fight.game.rounds.suggest(draft.fight, one)
            assert not fight.game.rounds.forbids(
                draft.fight, armed_for(one, order), order, draft.fight.round
            )
        return draft.events

    for fight in list(wild[1].values())[1::12]:
        assert played(fight, afresh=False) == played(fight, afresh=True)


@pytest.mark.parametrize("rules", TITLES)
@given(data=st.data())
def test_any_line_is_a_step_or_a_refusal(rules, data):
    game = game_named(rules)
    word = st.sampled_from([*WORDS, "@a", "@b", "*", ",", "goblin", "armor.1.hp", "weapons"])
    words = data.draw(st.lists(word | st.text(max_size=5), max_size=5))
    text = " ".join([data.draw(st.sampled_from(sorted(commands_of(game)))), *words])
    table, library = Draft(Fight(game, game.settings()), RandomDice(1)), Library(game)
    for command in ("add goblin 2", "start"):
        decide(table, decision_of(command, library))
    table.events.clear()
    with suppress(Refusal):
        decide(table, decision_of(text, library))
        assert table.events


@given(st.text(min_size=1))
def test_any_name_survives_quoting(name):
    assert [word.text for word in split(quote(name))] == [name]


def rolls(play):
    step = play.session.history.in_effect[-1]
    return {e.who: e.faces for e in reversed(step.events) if e.kind == "rolled"}


def test_undoing_to_fix_a_target_leaves_everyones_dice_as_they_were():
    sheets = {name: {"ws": 9} for name in "ABC"}
    play = Play(new("terrisi", sheets), "app").do("start", "pass *", "attack A B", "round")
    first = rolls(play)
    assert rolls(play.do("undo", "attack A C", "round"))["a"] == first["a"]


def test_a_reroll_replaces_the_step_with_fresh_app_dice_and_keeps_typed_ones():
    play = Play(new("terrisi", {"A": {}, "B": {"ws": 12}}), "app")
    play.do("start", "pass B", "attack A B", "round", A="654")
    first, position = rolls(play), play.session.history.position
    second, third = rolls(play.do("reroll")), rolls(play.do("reroll"))
    assert len({first["b"], second["b"], third["b"]}) == 3
    assert (third["a"], play.session.history.position) == ("6 5 4", position)
    assert loading.load(play.session.file.path).history.now == play.fight


def test_a_new_step_clears_redo():
    play = Play(starting.new_fight(starting.FightSetup(), Config()))
    play.do("add goblin", "undo", "add orc").refuses("redo", "nothing to redo")
