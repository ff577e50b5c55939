"""Help: the keys, the commands, the rules in short, and the fight's settings."""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from rich.table import Table
from textual import on
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Input, Markdown, OptionList, Static, TabbedContent, TabPane

from affray import routes
from affray.keys import key_label
from affray.screens.base import AffrayScreen
from affray.widgets.lines import Hint
from affray.widgets.tables import LineList
from affray_rules.language.shapes import shapes
from affray_rules.text import Line, Span, dim, line, strong
from affray_rules.words import holds_every_word

TOPICS = ("Review", "Play", "Orders", "Combatants", "Rolls", "Afterwards", "Files", "Screen")
NOTES = {
    "keys": "▶ active   › next   ✓ declared, or done   ? a suggested order   ✦ magic\n"
    "Click a combatant, a row or a key in the footer. Drag over the log to copy it.",
    "commands": "WHO is a name, its start, or a tag such as @c. Several: Goblin*, @c,@d or foes.",
}
COLUMN_WIDTHS = {"keys": 56, "commands": 90, "rules": 76}
MOVES = {"down": 1, "j": 1, "up": -1, "k": -1, "home": -9999, "end": 9999}
PAGES = {"pagedown": 1, "space": 1, "pageup": -1}


class Definition(NamedTuple):
    topic: str
    term: Span
    meaning: str


class HelpScreen(AffrayScreen):
    STATUS_ROWS = 0
    AUTO_FOCUS = ""

    def __init__(self, route: routes.Help) -> None:
        super().__init__()
        self._route, self._settings = route, shapes(route.game.settings)
        self._pages = (
            ["keys", "commands", "rules", "settings"] if route.session else ["keys", "rules"]
        )
        self._tabs = TabbedContent()
        self._search = Input(placeholder="/ searches", compact=True, id="search")
        self._choices = LineList(id="choices")
        self._choices.can_focus = False
        self._searched: dict[str, object] = {}  # What each page was last filled for.

    def body(self) -> Iterable[Widget]:
        for page in self._pages:
            inside = self._choices if page == "settings" else VerticalScroll(can_focus=False)
            self._tabs.compose_add_child(TabPane(page.title(), inside, id=page))
        return self._tabs, self._search

    def header(self, width: int) -> tuple[Line, Line]:
        return line(strong("Help")), line(self._route.game.title)

    def hints(self) -> list[Hint]:
        change = [("enter", "change")] if self._page == "settings" else []
        leave = "end the search" if self.is_typing or self._search.value else "close"
        return [("tab", "next page"), *change, ("↑↓", "move"), ("/", "search"), ("escape", leave)]

    @property
    def _page(self) -> str:
        return self._tabs.active or self._pages[0]

    # Keys.

    def press(self, key: str) -> bool:
        closes = self._route.keymap.action(key) in ("help", "quit", "back")
        if self.is_typing and key not in (
            "escape",
            "enter",
            "tab",
            "shift+tab",
            "up",
            "down",
            "pageup",
            "pagedown",
        ):
            return False
        if key == "escape" and (self.is_typing or self._search.value):
            self._search.clear()
            self.set_focus(None)
        elif key == "escape" or closes:
            self.host.go_back()
        elif key == "/" or (key == "enter" and self.is_typing):
            self.set_focus(self._search if key == "/" else None)
        elif key in ("tab", "right", "shift+tab", "left"):
            place = self._pages.index(self._page) + (1 if key in ("tab", "right") else -1)
            self._tabs.active = self._pages[place % len(self._pages)]
        elif self._page == "settings" and key in ("enter", "space"):
            self._change_setting()
        elif key in MOVES or key in PAGES:
            self._move(MOVES.get(key) or PAGES[key] * (self._tabs.size.height - 3))
        else:
            return super().press(key)
        return True

    def _move(self, rows: int) -> None:
        if self._page != "settings":
            self.query_one(f"#{self._page} VerticalScroll").scroll_relative(y=rows, animate=False)
        else:
            self._choices.move(rows)

    def refit(self) -> None:
        self.call_later(self._fill)

    # The pages, each filled when it is looked at.

    @on(TabbedContent.TabActivated)
    @on(Input.Changed)
    async def _fill(self) -> None:
        page, typed = self._page, self._search.value
        if page == "settings":
            self._list_settings()
        elif self._searched.get(page) != (wanted := (typed, self.app.size.width, self.app.theme)):
            self._searched[page] = wanted
            scroll = self.query_one(f"#{page} VerticalScroll")
            count = max(1, self.app.size.width // COLUMN_WIDTHS[page])
            columns = self._rules(count) if page == "rules" else self._definitions(page, count)
            note = NOTES.get(page, "") if columns else "Nothing on this page matches."
            await scroll.remove_children()
            notes = [Static(note, classes="note", markup=False)] if note else []
            await scroll.mount(*notes, Horizontal(*columns, classes="columns"))
        self.redraw()

    def _items(self, page: str) -> list[Definition]:
        if page == "commands" and self._route.session:
            commands = self._route.session.commands.values()
            return [Definition(each.topic, strong(each.usage), each.about) for each in commands]
        actions = self._route.keymap.actions.values()
        return [
            Definition(a.topic, Span(key_label(a.key), "key"), a.about) for a in actions if a.key
        ]

    def _definitions(self, page: str, count: int) -> list[Widget]:
        text, typed = self.host.colours.text, self._search.value
        items = [
            i
            for i in self._items(page)
            if holds_every_word(f"{i.topic} {i.term.text} {i.meaning}", typed)
        ]
        sections: list[tuple[int, Widget]] = []
        for topic in TOPICS:
            if theirs := [item for item in items if item.topic == topic]:
                table = Table.grid(padding=(0, 2))
                table.add_column(min_width=5, max_width=40, overflow="fold")
                table.add_column(overflow="fold")
                for _, term, meaning in theirs:
                    table.add_row(
                        text(term, wraps=True), text(meaning.replace("`", ""), wraps=True)
                    )
                sections.append(
                    (len(theirs) + 2, Vertical(Static(topic, classes="topic"), Static(table)))
                )
        return [Vertical(*column) for column in _in_columns(sections, count)]

    def _rules(self, count: int) -> list[Widget]:
        """A game writes its reference so that no user's text in it is read as Markdown."""
        sections = re.split(r"(?m)^(?=## )", self._route.game.reference())
        found = [s for s in sections if s and holds_every_word(s, self._search.value)]
        columns = _in_columns([(len(section) + 100, section) for section in found], count)
        return [Markdown("".join(column), open_links=False) for column in columns]

    def _settings_found(self) -> list[str]:
        about = {key: f"{key} {shape.label} {shape.about}" for key, shape in self._settings.items()}
        return [key for key in about if holds_every_word(about[key], self._search.value)]

    def _list_settings(self) -> None:
        assert self._route.session
        content, at = self.host.colours.content, self._choices.highlighted or 0
        values, options = self._route.session.fight.settings.to_dict(), []
        for key in self._settings_found():
            shape, value = self._settings[key], values[key]
            if isinstance(value, dict):
                value = ", ".join(f"{k}={v}" for k, v in value.items()) or "none"
            others = dim("".join(f"  or {other}" for other in shape.choices if other != value))
            options.append(
                content(f"{key} = ", strong(str(value)), others)
                + "\n"
                + content(dim(f"  {shape.about}"))
                + "\n"
            )
        self._choices.set_options(options or [content(dim("There are no settings to show."))])
        self._choices.highlighted = min(at, self._choices.option_count - 1)

    @on(OptionList.OptionSelected)
    def _clicked(self) -> None:
        self.host.do_next(self._change_setting)

    def _change_setting(self) -> None:
        """A choice goes on to its next value, and a number is typed on the command line."""
        session = self._route.session
        key = next(iter(self._settings_found()[self._choices.highlighted or 0 :]), None)
        if key and session and (choices := self._settings[key].choices):
            now = choices.index(getattr(session.fight.settings, key))
            session.run(f"setting {key} {choices[(now + 1) % len(choices)]}")
            self._list_settings()
        elif key:
            self._route.begin_command(f"setting {key} ")
            self.host.go_back()


T = TypeVar("T")


def _in_columns(sections: list[tuple[int, T]], count: int) -> list[list[T]]:
    """Share sections of these sizes among so many columns, in order."""
    share = sum(size for size, _ in sections) / count
    columns: list[list[T]] = []
    filled = 0
    for size, section in sections:
        if not columns or (len(columns) < count and filled + size / 2 > share):
            columns.append([])
            filled = 0
        columns[-1].append(section)
        filled += size
    return columns
