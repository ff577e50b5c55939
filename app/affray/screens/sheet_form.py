"""The sheet form, generated from the game's model of a sheet. Saving it is one step."""

from collections.abc import Iterable
from typing import TypeVar

from textual import events, on
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Input, Label, OptionList, Select, Switch

from affray import routes
from affray.draw.cells import flow
from affray.panes.content import PaneContent, whole
from affray.panes.entry import entry_rows
from affray.screens.base import MOVES, AffrayScreen
from affray.widgets.fields import DraftChanged, Field
from affray.widgets.groups import Adder, Fold, ItemList, ItemRow, grouped
from affray.widgets.lines import Hint
from affray.widgets.pane import Pane
from affray_rules import limits
from affray_rules.errors import Refusal, quoted
from affray_rules.language.reading import Place, Problem
from affray_rules.text import Line, bad, dim, line, strong
from affray_rules.words import whole_number

W = TypeVar("W", bound=Widget)


class SheetFormScreen(AffrayScreen):
    STATUS_ROWS = 0
    AUTO_FOCUS = "Field Input"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-roomy"), (170, "-wide")]

    def __init__(self, route: routes.SheetForm) -> None:
        super().__init__()
        self._route, self._draft = route, route.draft
        self._preview = Pane(self._preview_content, "preview")
        self._count = Input("1", compact=True, id="count")
        self._has_tried = False

    def body(self) -> Iterable[Widget]:
        fields = grouped(self._draft, self._draft.model, tuple)
        if self._route.asks_how_many:
            fields.insert(1, Horizontal(Label("How many"), self._count, id="copies"))
        yield Horizontal(VerticalScroll(*fields, id="fields", can_focus=False), self._preview)
        save = Button("Save", "primary", id="save", compact=True)
        yield Horizontal(save, Button("Cancel", id="cancel", compact=True), id="buttons")

    def header(self, width: int) -> tuple[Line, Line]:
        wrong = self._draft.problems and self._has_tried
        return line(strong(self._route.title)), line(bad("not valid yet" if wrong else ""))

    def _preview_content(self, width: int, height: int) -> PaneContent:
        fight, sheet = self._route.fight, self._draft.as_it_will_be()
        if sheet is None:
            return whole(
                "Sheet", flow([line(dim("The sheet shows here once it has a name."))], width)
            )
        return whole(f"Sheet: {sheet.name}", entry_rows(fight, sheet, width))

    @on(DraftChanged)
    def _update(self) -> None:
        gone = {
            inside
            for item in self.query(".-discarded")
            for inside in item.walk_children(with_self=True)
        }
        for field in self.query(Field):
            if field not in gone:
                field.update(self._has_tried)
        for item in self.query(ItemRow):
            if item not in gone:
                item.update()
        self._preview.redraw()
        self.redraw()

    def on_descendant_focus(self) -> None:
        self.redraw()

    # Keys.

    def _around(self, kind: type[W]) -> W | None:
        """The nearest widget of this kind that holds the focus."""
        path = self.focused.ancestors_with_self if self.focused else []
        return next((node for node in path if isinstance(node, kind)), None)

    @property
    def _fold(self) -> Fold | None:
        """The fold whose title has the focus."""
        parent = self.focused.parent if self.focused else None
        return parent if isinstance(parent, Fold) else None

    def hints(self) -> list[Hint]:
        fold, own, enter = self._fold, list[Hint](), "save"
        if adder := self._around(Adder):
            own, enter = [("a-z", "search")], "add" if adder.is_open else "browse"
        elif fold and isinstance(fold.parent, ItemRow):
            own = [("space", "open or fold"), ("delete", "remove")]
        elif fold or isinstance(self.focused, OptionList | Button):
            enter = "open or fold" if fold else "choose"
        elif isinstance(self.focused, Switch | Select):
            own = [("space", "change")]
        saves = [] if enter == "save" else [("ctrl+s", "save")]
        return [("↑↓", "next field"), *own, ("enter", enter), *saves, ("escape", "cancel")]

    def press(self, key: str) -> bool:
        adder, fold = self._around(Adder), self._fold
        item = fold.parent if fold and isinstance(fold.parent, ItemRow) else None
        if isinstance(self.focused, OptionList):  # A choice's open menu.
            return False
        if adder and adder.is_open and key in MOVES and not (key == "up" and adder.is_at_the_top):
            adder.move(MOVES[key])
        elif adder and (key == "enter" or (key == "escape" and adder.is_open)):
            (adder.accept if key == "enter" else adder.close)()
        elif fold and (key in ("space", "left", "right") or (key == "enter" and not item)):
            fold.collapsed = key == "left" or (key != "right" and not fold.collapsed)
        elif item and len(key) == 1:  # Typing a name on a list can only mean adding to it.
            item.query_ancestor(ItemList).adder.focus_input()
            self.host.type_key(key)
        elif item and key in ("delete", "backspace"):
            self.call_later(item.discard)
        elif (field := self._around(Field)) and field.press(key):
            pass
        elif key in MOVES:
            chain = self.focus_chain
            at = chain.index(self.focused) + MOVES[key] if self.focused in chain else 0
            chain[max(0, min(len(chain) - 1, at))].focus()
        elif key == "ctrl+s" or (key == "enter" and not isinstance(self.focused, Button)):
            self._save()
        elif key == "escape":
            self._cancel()
        else:
            return super().press(key)
        return True

    @on(Button.Pressed)
    def _pressed(self, event: Button.Pressed) -> None:
        self.host.do_next(self._save if event.button.id == "save" else self._cancel)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._count:
            self._count.select_all()

    def _cancel(self) -> None:
        if self._draft.is_changed:
            self._route.abandon(self._route)
        self.host.go_back()

    # Saving.

    def _save(self) -> None:
        self._has_tried = True
        self._update()
        if adder := next((adder for adder in self.query(Adder) if adder.unfinished), None):
            adder.focus_input()
            raise Refusal(
                f"{quoted(adder.unfinished)} has not been added. Press Enter, or clear it."
            )
        if self._draft.sheet is None:
            problem = Problem(*next(iter(self._draft.problems.items())))
            self.call_later(self._go_to, problem.place)
            raise Refusal(
                "Not saved: see the field marked ✗." if problem.place else problem.message
            )
        count = whole_number(self._count.value) or 0
        if not 1 <= count <= limits.COMBATANTS:
            self._count.focus()
            raise Refusal(f"How many should be from 1 to {limits.COMBATANTS}.")
        self._route.save(self._draft.sheet, count)
        self.host.go_back()

    async def _go_to(self, place: Place) -> None:
        """Open whatever hides a field, and put the cursor in it."""
        for depth in range(1, len(place) + 1):
            for fold in self.query(Fold):
                around = next((node for node in fold.ancestors if isinstance(node, ItemRow)), None)
                inside = around.place if around else ()
                is_its_item = fold.parent is around and inside == place[:depth]
                if is_its_item or (inside == place[: depth - 1] and place[depth - 1] in fold.keys):
                    await fold.unfold()
        self._update()
        for field in self.query(Field):
            if field.place == place[: len(field.place)]:
                field.control.focus()
