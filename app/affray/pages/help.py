"""Help: the keys, the commands, the rules in short, and the fight's settings."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from affray.desk import Desk
from affray.draw.boxes import beside, box, hidden_rows, padded, pointed_at
from affray.draw.cells import Picture, fit, gap, wrap, wrap_all
from affray.keys import Keymap, shown
from affray.pages.page import Hint, Page
from affray_rules.engine.history import History
from affray_rules.games import TITLES
from affray_rules.language.shapes import shapes
from affray_rules.text import Line, Span, dim, joined, line, strong

if TYPE_CHECKING:
    from affray.pages.live import Live

TOPICS = ("Review", "Play", "Orders", "Combatants", "Rolls", "Afterwards", "Files", "Screen")
SIGNS = (
    "▶ active   › next   ✓ declared, or done   ? a suggested order   ✦ magic   "
    "6² counts twice   1⁻ takes one away"
)


def _defined(term: Line, meaning: str, indent: int, width: int) -> Picture:
    first, *rest = wrap(line(meaning), max(8, width - indent), 0)
    return [line(fit(term, indent), first), *(line(gap(indent), row) for row in rest)]


def _in_columns(sections: list[Picture], count: int, width: int) -> Picture:
    share = sum(map(len, sections)) / count
    stacks: list[Picture] = [[]]
    for section in sections:
        if stacks[-1] and len(stacks) < count and len(stacks[-1]) + len(section) / 2 > share:
            stacks.append([])
        stacks[-1] += section
    return beside(*(padded(stack, width, max(map(len, stacks))) for stack in stacks))


class Help(Page):
    def __init__(self, desk: Desk, keymap: Keymap, history: History, live: "Live | None") -> None:
        super().__init__(desk)
        self._keymap, self._history, self._live = keymap, history, live
        self._tabs = [
            "Keys",
            *(["Commands"] if live else []),
            "Rules",
            *(["Settings"] if live else []),
        ]
        self._settings = shapes(history.game.settings)
        self._tab = self._first = self._setting = 0
        self._height = 1

    @property
    def _on_settings(self) -> bool:
        return self._tabs[self._tab] == "Settings" and bool(self._settings)

    def header(self, width: int) -> tuple[Line, Line]:
        tabs = (
            Span(f"[{tab}]", "key") if number == self._tab else Span(f" {tab} ")
            for number, tab in enumerate(self._tabs)
        )
        return line(strong("Help  "), joined(tabs, " ")), line(TITLES[self._history.game.name])

    def hints(self) -> list[Hint]:
        change = [("enter", "change")] if self._on_settings else []
        return [("tab", "next page"), *change, ("↑↓", "move"), ("escape", "close")]

    def press(self, key: str) -> None:
        rows = {"down": 1, "j": 1, "up": -1, "k": -1, "home": -9999, "end": 9999}
        rows |= {"pagedown": self._height, "space": self._height, "pageup": -self._height}
        if key in ("tab", "right", "shift+tab", "left"):
            self._tab = (self._tab + (1 if key in ("tab", "right") else -1)) % len(self._tabs)
            self._first = 0
        elif self._on_settings and key in ("enter", "space"):
            self._change_setting()
        elif self._on_settings and key in rows:
            self._setting = max(0, min(len(self._settings) - 1, self._setting + rows[key]))
            self._first = max(0, 3 * self._setting + 3 - self._height)
        elif key in rows:
            self._first = max(0, self._first + rows[key])
        elif key in ("escape", "q", "?"):
            self.desk.close()

    def _change_setting(self) -> None:
        assert self._live is not None
        key, shape = list(self._settings.items())[self._setting]
        if shape.choices:
            now = shape.choices.index(getattr(self._history.now.settings, key))
            self._live.submit(f"setting {key} {shape.choices[(now + 1) % len(shape.choices)]}")
        else:
            self.desk.close()
            self._live.prompt = self._live.do_command(f"setting {key} ")

    def body(self, width: int, height: int) -> Picture:
        tab = self._tabs[self._tab]
        rows: Picture = getattr(self, f"_{tab.lower()}_rows")(max(8, width - 4))
        self._height = max(1, height - 2)
        self._first = min(self._first, max(0, len(rows) - self._height))
        more = hidden_rows(self._first, self._height, len(rows))
        return box(tab, rows[self._first :], width, height, more=more)

    def _sections(self, entries: Iterable[tuple[str, Picture]]) -> list[Picture]:
        by_topic: dict[str, Picture] = {topic: [] for topic in TOPICS}
        for topic, rows in entries:
            by_topic[topic] += rows
        return [[line(Span(t, "heading")), *rows, ()] for t, rows in by_topic.items() if rows]

    def _keys_rows(self, width: int) -> Picture:
        count = max(1, width // 56)
        entries = (
            (
                a.topic,
                _defined(
                    line(Span(shown(a.key), "key")),
                    a.about,
                    10 if a.topic == "Screen" else 7,
                    width // count - 2,
                ),
            )
            for a in self._keymap.actions.values()
            if a.key
        )
        signs = wrap(line(dim(SIGNS)), width, 0)
        return [*_in_columns(self._sections(entries), count, width // count), *signs]

    def _commands_rows(self, width: int) -> Picture:
        assert self._live is not None
        count = max(1, width // 90)
        room = width // count - 2
        entries = (
            (c.topic, _defined(line(strong(c.usage)), c.about, min(44, room // 2), room))
            for c in self._live.session.commands.values()
        )
        who = (
            "WHO is a name, the start of one, or a tag such as @c. Several: Goblin*, @c,@d or foes."
        )
        sections = _in_columns(self._sections(entries), count, width // count)
        return [*wrap(line(dim(who)), width, 0), (), *sections]

    def _rules_rows(self, width: int) -> Picture:
        count = max(1, width // 76)
        sections = [
            [line(Span(title, "heading")), *wrap_all(map(line, rest), width // count - 2), ()]
            for section in self._history.game.data("reference.txt").split("\n\n")
            for title, *rest in [section.splitlines()]
        ]
        return _in_columns(sections, count, width // count)

    def _settings_rows(self, width: int) -> Picture:
        rows: Picture = []
        values = self._history.now.settings.written()
        for key, shape in self._settings.items():
            value = values[key]
            if isinstance(value, dict):
                value = ", ".join(f"{k}={v}" for k, v in value.items()) or "none"
            others = dim("".join(f"  or {other}" for other in shape.choices if other != value))
            rows += [
                line(f"{key} = ", strong(str(value)), others),
                line(dim(f"  {shape.about}")),
                (),
            ]
        return pointed_at(rows, 3 * self._setting, width) or [
            line(dim("These rules have no settings."))
        ]
