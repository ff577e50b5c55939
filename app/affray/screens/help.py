"""Help: the keys, the commands, the rules in short, and the fight's settings."""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from rich.table import Table
from textual import on
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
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
ROW_KEYS = {"down": 1, "j": 1, "up": -1, "k": -1, "home": -9999, "end": 9999}
PAGE_KEYS = {"pagedown": 1, "space": 1, "pageup": -1}
TAB_KEYS = {"tab": 1, "right": 1, "shift+tab": -1, "left": -1}
KEYS_WHILE_TYPING = ("escape", "enter", "tab", "shift+tab", "up", "down", "pageup", "pagedown")
"""The keys that the screen still takes while the search has the focus."""
BEFORE_A_HEADING = re.compile(r"(?m)^(?=## )")
HEADING_ROWS = 2
HEADING_CHARACTERS = 100
"""In evening out the columns, a heading counts for this much of its section's size."""

T = TypeVar("T")


class Definition(NamedTuple):
    """A key or a command, with what it does."""

    topic: str
    term: Span
    meaning: str


class HelpScreen(AffrayScreen):
    """Shows the help in tabbed pages, which one search filters."""

    STATUS_ROWS = 0
    AUTO_FOCUS = ""

    def __init__(self, route: routes.Help) -> None:
        super().__init__()
        self._route = route
        self._settings = shapes(route.game.settings)
        if route.session:
            self._pages = ["keys", "commands", "rules", "settings"]
        else:
            self._pages = ["keys", "rules"]
        self._tabs = TabbedContent()
        self._search = Input(placeholder="/ searches", compact=True, id="search")
        self._setting_list = LineList(id="choices")
        self._setting_list.can_focus = False
        self._filled_for: dict[str, object] = {}  # What each page was last filled for.

    def body(self) -> Iterable[Widget]:
        for page in self._pages:
            inside = self._setting_list if page == "settings" else VerticalScroll(can_focus=False)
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
        """The name of the page that is in view."""
        return self._tabs.active or self._pages[0]

    # Keys.

    def press(self, key: str) -> bool:
        if self.is_typing and key not in KEYS_WHILE_TYPING:
            return False
        closes_help = self._route.keymap.action(key) in ("help", "quit", "back")
        if key == "escape" and (self.is_typing or self._search.value):
            self._search.clear()
            self.set_focus(None)
        elif key == "escape" or closes_help:
            self.host.go_back()
        elif key == "/":
            self.set_focus(self._search)
        elif key == "enter" and self.is_typing:
            self.set_focus(None)
        elif key in TAB_KEYS:
            place = self._pages.index(self._page) + TAB_KEYS[key]
            self._tabs.active = self._pages[place % len(self._pages)]
        elif self._page == "settings" and key in ("enter", "space"):
            self._change_setting()
        elif key in ROW_KEYS:
            self._move(ROW_KEYS[key])
        elif key in PAGE_KEYS:
            screenful = self._tabs.size.height - 3
            self._move(PAGE_KEYS[key] * screenful)
        else:
            return super().press(key)
        return True

    def _move(self, rows: int) -> None:
        """Move down by so many rows: through the settings, or by scrolling any other page."""
        if self._page == "settings":
            self._setting_list.move(rows)
        else:
            self.query_one(f"#{self._page} VerticalScroll").scroll_relative(y=rows, animate=False)

    def refit(self) -> None:
        self.call_later(self._fill_page)

    # The pages, each filled when it is looked at.

    @on(TabbedContent.TabActivated)
    @on(Input.Changed)
    async def _fill_page(self) -> None:
        """Fill the page in view, unless it is already right for this search, width and theme."""
        page = self._page
        conditions = (self._search.value, self.app.size.width, self.app.theme)
        if page == "settings":
            self._list_settings()
        elif self._filled_for.get(page) != conditions:
            self._filled_for[page] = conditions
            await self._mount_columns(page)
        self.redraw()

    async def _mount_columns(self, page: str) -> None:
        """Replace what a page holds with its note and as many columns as there is room for."""
        scroll = self.query_one(f"#{page} VerticalScroll")
        count = max(1, self.app.size.width // COLUMN_WIDTHS[page])
        if page == "rules":
            columns = self._rule_columns(count)
        else:
            columns = self._definition_columns(page, count)
        note = NOTES.get(page, "") if columns else "Nothing on this page matches."
        await scroll.remove_children()
        notes = [Static(note, classes="note", markup=False)] if note else []
        await scroll.mount(*notes, Horizontal(*columns, classes="columns"))

    def _definitions_on(self, page: str) -> list[Definition]:
        if page == "commands" and self._route.session:
            return [
                Definition(command.topic, strong(command.usage), command.about)
                for command in self._route.session.commands.values()
            ]
        return [
            Definition(action.topic, Span(key_label(action.key), "key"), action.about)
            for action in self._route.keymap.actions.values()
            if action.key
        ]

    def _definition_columns(self, page: str, count: int) -> list[Widget]:
        """Return the keys or commands that match the search, by topic, in so many columns."""
        matching = [
            item
            for item in self._definitions_on(page)
            if holds_every_word(f"{item.topic} {item.term.text} {item.meaning}", self._search.value)
        ]
        sections = []
        for topic in TOPICS:
            if definitions := [item for item in matching if item.topic == topic]:
                size = len(definitions) + HEADING_ROWS
                sections.append((size, self._topic_section(topic, definitions)))
        return [Vertical(*column) for column in _share_among_columns(sections, count)]

    def _topic_section(self, topic: str, definitions: list[Definition]) -> Widget:
        """Return a topic's heading over a table of its terms and their meanings."""
        text = self.host.colours.text
        table = Table.grid(padding=(0, 2))
        table.add_column(min_width=5, max_width=40, overflow="fold")
        table.add_column(overflow="fold")
        for _, term, meaning in definitions:
            table.add_row(text(term, wraps=True), text(meaning.replace("`", ""), wraps=True))
        return Vertical(Static(topic, classes="topic"), Static(table))

    def _rule_columns(self, count: int) -> list[Widget]:
        """Return the sections of the game's rules that match the search, in so many columns.

        A game writes its reference so that no user's text in it is read as Markdown.
        """
        sections = [
            (len(section) + HEADING_CHARACTERS, section)
            for section in BEFORE_A_HEADING.split(self._route.game.reference())
            if section and holds_every_word(section, self._search.value)
        ]
        columns = _share_among_columns(sections, count)
        return [Markdown("".join(column), open_links=False) for column in columns]

    def _matching_settings(self) -> list[str]:
        """Return the keys of the settings that match the search."""
        return [
            key
            for key, shape in self._settings.items()
            if holds_every_word(f"{key} {shape.label} {shape.about}", self._search.value)
        ]

    def _list_settings(self) -> None:
        """Fill the page of settings, and keep the highlight on the same row."""
        assert self._route.session
        row = self._setting_list.highlighted or 0
        values = self._route.session.fight.settings.to_dict()
        options = [self._format_setting(key, values[key]) for key in self._matching_settings()]
        if not options:
            options = [self.host.colours.content(dim("There are no settings to show."))]
        self._setting_list.set_options(options)
        self._setting_list.highlighted = min(row, self._setting_list.option_count - 1)

    def _format_setting(self, key: str, value: object) -> Content:
        """Return a setting's value and its other choices, over a line that says what it is."""
        content = self.host.colours.content
        shape = self._settings[key]
        if isinstance(value, dict):
            value = ", ".join(f"{name}={entry}" for name, entry in value.items()) or "none"
        others = dim("".join(f"  or {other}" for other in shape.choices if other != value))
        heading = content(f"{key} = ", strong(str(value)), others)
        return heading + "\n" + content(dim(f"  {shape.about}")) + "\n"

    @on(OptionList.OptionSelected)
    def _take_click_on_setting(self) -> None:
        self.host.do_next(self._change_setting)

    def _change_setting(self) -> None:
        """Move the highlighted setting to its next choice, or open the command line to type it."""
        matching = self._matching_settings()
        row = self._setting_list.highlighted or 0
        if row >= len(matching):
            return
        key = matching[row]
        choices = self._settings[key].choices
        session = self._route.session
        if session and choices:
            current = choices.index(getattr(session.fight.settings, key))
            session.run(f"setting {key} {choices[(current + 1) % len(choices)]}")
            self._list_settings()
        else:
            self._route.begin_command(f"setting {key} ")
            self.host.go_back()


def _share_among_columns(sections: list[tuple[int, T]], count: int) -> list[list[T]]:
    """Share sections, each given with its size, evenly and in order among so many columns."""
    share = sum(size for size, _ in sections) / count
    columns: list[list[T]] = []
    filled = 0
    for size, section in sections:
        mostly_overflows = filled + size / 2 > share
        if not columns or (mostly_overflows and len(columns) < count):
            columns.append([])
            filled = 0
        columns[-1].append(section)
        filled += size
    return columns
