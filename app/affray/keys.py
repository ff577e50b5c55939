"""The one table of actions. It feeds the keys, the footer, the palette, the help and the manual."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from affray_rules.decide import commands_of
from affray_rules.engine.game import Game
from affray_rules.errors import hint, quoted
from affray_rules.games import game_named
from affray_rules.language.command import Command
from affray_saves.content.config import Config
from affray_saves.play.commands import SESSION_COMMANDS


class Action(NamedTuple):
    name: str
    keys: tuple[str, ...]
    about: str
    topic: str = "Screen"

    @property
    def key(self) -> str:
        return self.keys[0] if self.keys else ""


def _actions(topic: str, *rows: tuple[str, str, str]) -> tuple[Action, ...]:
    return tuple(Action(name, tuple(keys.split()), about, topic) for name, keys, about in rows)


ALWAYS = _actions(
    "Screen",
    ("help", "?", "Keys, commands, rules and settings"),
    ("palette", "; ctrl+p", "Find any action by its words"),
    ("theme", "", "Choose a color theme: its colours are remembered"),
    ("suspend", "ctrl+z", "Go to the shell until you type fg; on Windows, undo"),
    ("back", "escape", "Back out one layer"),
    ("quit", "q", "Leave this screen, for the home screen or the shell"),
)
PANES = _actions(
    "Screen",
    ("select_next", "j down", "Look at the next combatant"),
    ("select_previous", "k up", "Look at the previous combatant"),
    ("zoom", "tab", "Fill the screen with each pane in turn"),
    ("zoom_back", "shift+tab", "The same, backward"),
    ("scroll_up", "pageup", "Scroll the log, or the pane that fills the screen, up"),
    ("scroll_down", "pagedown", "Scroll it down"),
    ("copy", "", "Copy the last step's log; drag over the log to copy any of it"),
    ("filter", "l", "Show only this combatant in the log, or everyone again"),
)
LIVE = (
    *_actions(
        "Play",
        ("next", "space", "Do what the line above the footer says"),
        ("round", "r", "Play the rest of the round"),
        ("play_on", ".", "Play on to the next player character's moment"),
        ("command", ":", "Type a command"),
        ("review", "v", "Review this fight"),
        ("forecast", "F", "Forecast the rest of this fight"),
        ("serve", "Q", "Open the players' page to the local network, and show its QR code"),
    ),
    *_actions("Orders", ("give", "g", "Give the next order to someone else, or to a group")),
    *_actions("Rolls", ("mode", "m", "Who rolls the dice: app, players or table")),
    *_actions(
        "Combatants",
        ("edit", "e", "Edit their sheet"),
        ("create", "P", "Make a new character in a form"),
        ("move_up", "[", "Move them up the list"),
        ("move_down", "]", "Move them down the list"),
        ("hide", "H", "Hide them from the players, or reveal them"),
    ),
    *_actions("Afterwards", ("next_fight", "enter", "Start the party's next fight")),
)
# The commands' keys, in every game that has the command.
COMMAND_KEYS = dict(
    pair.split()
    for pair in [
        "undo u",
        "redo U",
        "reroll R",
        "end E",
        "log N",
        "roll x",
        "init i",
        "delay z",
        "hurt d",
        "hit D",
        "heal h",
        "temp t",
        "condition C",
        "clear X",
        "add +",
        "remove -",
        "set =",
        "rename M",
        "note n",
        "generate G",
        "wield W",
        "wear S",
        "repair A",
        "attack a",
        "thrust t",
        "watch w",
        "shoot s",
        "punch f",
        "kick K",
        "block b",
        "dodge o",
        "pass p",
        "withdraw <",
        "close >",
        "cast c",
        "also b",
        "read o",
        "aid i",
        "surprise !",
        "check y",
        "save y",
        "skill Y",
        "will B",
        "sleep Z",
        "rest T",
        "rune G",
        "levelup L",
        "award A",
        "advantage >",
        "disadvantage <",
        "test Y",
        "resist !",
        "use s",
        "regain S",
        "keep *",
        "prepare #",
        "party &",
    ]
)

# A config may already use these actions' keys for something else, and then it wins.
DEFAULTS_THAT_YIELD = {"palette", "suspend", "play_on", "keep", "prepare", "party"}
DEFAULTS_THAT_YIELD |= {"test", "use", "regain", "serve"}
# The other games mix the commands of these, so there any default key yields to a chosen one.
CHECKED_FOR_CLASHES = ("terrisi", "tnt", "freeform")

HOME = _actions(
    "Home",
    ("resume", "r", "Resume"),
    ("new_fight", "n", "New fight"),
    ("saved_fights", "s", "Saved fights"),
    ("review_last", "v", "Review"),
    ("parties", "p", "Parties"),
    ("library", "l", "Library"),
    ("encounters", "e", "Encounters"),
    ("settings", "o", "Settings"),
    ("demo", "d", "Demo"),
)

FILING = "Filing"
_FILING = _actions(
    FILING,
    ("new", "ctrl+n", "Make a new one"),
    ("copy", "ctrl+y", "Make a copy under another name"),
    ("rename", "ctrl+r", "Give it another name"),
    ("delete", "ctrl+d", "Delete it"),
    ("undo", "ctrl+u", "Take back the last change made here, a deletion too"),
)


def _list(topic: str, filing: str, *rows: tuple[str, str, str]) -> tuple[Action, ...]:
    return *_actions(topic, *rows), *(each for each in _FILING if each.name in filing.split())


FIGHTS = _list(
    "Fights",
    "rename delete undo",
    ("export", "ctrl+e", "Write a report of it to a file"),
    ("review", "tab", "Replay it"),
    ("open", "enter", "Play on"),
)
PARTIES = _list(
    "Parties",
    "new rename delete undo",
    ("print", "ctrl+e", "Export its character sheets or its chronicle"),
    ("fights", "tab", "Its fights in order, and everyone's totals"),
    ("open", "enter", "Its members, between fights"),
)
LIBRARY = _list(
    "Library",
    "new copy rename delete undo",
    ("sort", "ctrl+o", "Order the list by something else"),
    ("game", "ctrl+g", "The next game's library"),
    ("import", "ctrl+l", "Import monsters from a file or a folder"),
    ("kind", "tab", "Only combatants, weapons, armor or spells, in turn"),
    ("edit", "enter", "Edit it; a built-in one is overlaid"),
)
ENCOUNTERS = _list(
    "Encounters",
    "new copy rename delete undo",
    ("start", "ctrl+s", "Start a fight from it"),
    ("edit", "enter", "Change who is in it"),
)
ENCOUNTER = (
    *_actions(
        "Encounter",
        ("more", "enter right", "One more of these"),
        ("fewer", "left", "One fewer of these"),
        ("balance", "ctrl+b", "As many of these as leave the party the chance that you want"),
        ("party", "tab", "Choose the party that it is for"),
        ("start", "ctrl+s", "Start a fight from it"),
    ),
    *_actions(
        FILING,
        ("hide", "ctrl+k", "Keep these from the players at first, or show them"),
        ("note", "ctrl+t", "Write a note on these"),
        ("new_foe", "ctrl+n", "Make a foe for your library, and add it"),
    ),
    _FILING[-1],
)
SETTINGS = _list("Settings", "undo", ("change", "enter", "Change this setting"))

PARTY = _actions(
    "Party",
    ("fights", "v", "The party's fights in order, and everyone's totals"),
    ("print", "p", "Export character sheets or a chronicle"),
    ("next_fight", "enter", "Start the party's next fight"),
)
# Between fights there are no orders, so these commands can have keys too.
PARTY_KEYS = {
    "train": "a",
    "award": "a",
    "loot": "f",
    "hand": "g",
    "drop": "O",
    "coin": "$",
    "share": "%",
    "rejoin": "b",
    "dismiss": "delete",
    "accept": ">",
    "decline": "<",
}

REVIEW = _actions(
    "Review",
    ("play", "space", "Play or pause"),
    ("step", "right", "One step on"),
    ("step_back", "left", "One step back"),
    ("next_round", "r", "The next round"),
    ("previous_round", "R", "The round before"),
    ("next_turning_point", "t", "The next turning point"),
    ("previous_turning_point", "T", "The turning point before"),
    ("first_step", "home", "The line-up"),
    ("last_step", "end", "The last step"),
    ("search", "/", "Search the log"),
    ("next_match", "n", "The next match"),
    ("previous_match", "N", "The match before"),
    ("summary", "s", "Totals, luck and health over time"),
    ("fork", "f", "What if: play on from here in a new fight"),
)
NAMED_KEYS = {
    *("space", "enter", "tab", "shift+tab", "escape", "backspace", "delete", "insert"),
    *("up", "down", "left", "right", "home", "end", "pageup", "pagedown"),
    *(f"f{number}" for number in range(1, 13)),
    *(f"ctrl+{letter}" for letter in "abdefgklnopqrstuvwxyz"),
}
SHOWN = {"escape": "esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}


def key_label(key: str) -> str:
    return SHOWN.get(key, key)


def live_actions(game: Game) -> list[Action]:
    commands = (commands_of(game) | SESSION_COMMANDS).values()
    own = {action.name for action in LIVE}
    keyed = [
        Action(each.name, tuple(COMMAND_KEYS.get(each.name, "")), each.about, each.topic)
        for each in commands
        if each.name not in own
    ]
    return [*LIVE, *keyed, *PANES, *ALWAYS]


def party_actions(game: Game, commands: Mapping[str, Command]) -> list[Action]:
    """Those with keys of their own come first, so that the user's keys win over them."""
    own = [
        Action(name, (key,), commands[name].about, commands[name].topic)
        for name, key in PARTY_KEYS.items()
        if name in commands
    ]
    kept = {
        *commands,
        "command",
        "edit",
        "create",
        "serve",
        *(each.name for each in (*PANES, *ALWAYS)),
    }
    return [*PARTY, *own, *(a for a in live_actions(game) if a.name in kept - PARTY_KEYS.keys())]


def review_actions() -> list[Action]:
    return [*REVIEW, *PANES, *ALWAYS]


class Keymap:
    def __init__(self, actions: Iterable[Action], chosen: Mapping[str, str]) -> None:
        def with_its_keys(action: Action) -> Action:
            if action.name in chosen:
                return action._replace(keys=(chosen[action.name],))
            taken = chosen.values() if action.name in DEFAULTS_THAT_YIELD else ()
            return action._replace(keys=tuple(key for key in action.keys if key not in taken))

        self.actions = {action.name: with_its_keys(action) for action in actions}
        self._by_key = {key: name for name, action in self.actions.items() for key in action.keys}
        self._by_key |= {key: name for name, key in chosen.items() if name in self.actions}

    def action(self, key: str) -> str:
        return self._by_key.get(key, "")

    def key(self, action: str) -> str:
        key = self.actions[action].key if action in self.actions else ""
        return key if self.action(key) == action else ""

    def clashes(self) -> list[tuple[str, str, str]]:
        return [
            (name, self._by_key[key], key)
            for name, action in self.actions.items()
            for key in action.keys
            if self._by_key[key] != name
        ]


def chosen_keys(config: Config) -> dict[str, str]:
    """The user's keys; or none of them, with a warning, if any is unknown or clashes."""
    if not config.keys:
        return {}
    chosen = {name: key if len(key) == 1 else key.casefold() for name, key in config.keys.items()}
    screens = [review_actions(), *(live_actions(game_named(n)) for n in CHECKED_FOR_CLASHES)]
    known = {*COMMAND_KEYS, *(action.name for actions in screens for action in actions)}
    problems = {
        name: f"There is no action {quoted(name)}. {hint(name, sorted(known))}"
        if name not in known
        else f"{quoted(key)} is not a key. Give one character, or a name such as f2 or ctrl+n."
        for name, key in chosen.items()
        if name not in known or not (len(key) == 1 or key in NAMED_KEYS)
    }
    for actions in screens:
        for one, other, key in Keymap(actions, chosen).clashes():
            problems[one if one in chosen else other] = (
                f"{one} and {other} are both on the key {key}."
            )
    for name, problem in problems.items():
        config.complain(name, problem)
    return {} if problems else chosen
