"""The sheet editor. Saving it is one step."""

from typing import TYPE_CHECKING, Any

from affray.desk import Desk
from affray.draw.boxes import beside, box, hidden_rows, window
from affray.draw.cells import Picture, fit, flow, toned, width_of
from affray.pages.form_rows import FormRow, SheetDraft, as_text
from affray.pages.page import Hint, Page
from affray.panes.sheet import paragraphs
from affray.prompts.editor import Editor
from affray_rules.commands.overrule import rewrite
from affray_rules.commands.roster import join
from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import Combatant
from affray_rules.errors import Refusal
from affray_rules.language.reading import Problem
from affray_rules.text import Line, accent, bad, dim, joined, line, strong
from affray_rules.words import search, squashed

if TYPE_CHECKING:
    from affray.pages.live import Live

MOVES = {"down": 1, "tab": 1, "up": -1, "shift+tab": -1, "pagedown": 10, "pageup": -10}
LABEL = 19


class SheetForm(Page):
    def __init__(self, desk: Desk, live: "Live", one: Combatant | None) -> None:
        super().__init__(desk)
        self._live, self._one = live, one
        library = live.session.library
        blank = library.game.sheet(name="?", player=True).written()
        del blank["name"]
        self._draft = SheetDraft(
            library, one.sheet.written() if one else blank, one.sheet if one else None
        )
        self._first = 0
        self._go_to(0)

    def _go_to(self, number: int) -> None:
        self._rows = self._draft.rows()
        self._at = max(0, min(len(self._rows) - 1, number))
        text = as_text(self._draft.value(self._row.place)) if self._row.sort == "field" else ""
        self._editor = Editor(text, offered=True)

    @property
    def _row(self) -> FormRow:
        return self._rows[self._at]

    def _matches(self) -> list[str]:
        """What Enter would add, best first."""
        typed = self._editor.text.strip()
        names = self._draft.library.names(self._row.shape.model.SHELF)
        return [name for name in search(typed, names) if squashed(typed) in squashed(name)]

    def press(self, key: str) -> None:
        row, text = self._row, self._editor.text.strip()
        if key == "escape":
            self.desk.close()
        elif key == "enter" and row.sort == "add" and text:
            self._add([*self._matches(), text][0])
        elif key == "enter" and row.sort == "add":
            self._editor = Editor("".join(self._matches()[:1]), offered=True)
        elif key in MOVES:
            self._go_to(self._at + MOVES[key])
        elif row.sort == "item" and key in ("space", "right", "left"):
            self._draft.opened ^= {row.place}
            self._go_to(self._at)
        elif row.sort == "item" and key in ("delete", "backspace"):
            self._draft.remove(row)
            self._go_to(self._at)
        elif key in ("enter", "ctrl+s"):
            self._save()
        elif row.choices and key in ("space", "left", "right"):
            now = row.choices.index(text) if text in row.choices else -1
            self._draft.write(
                row, row.choices[(now + (-1 if key == "left" else 1)) % len(row.choices)]
            )
            self._go_to(self._at)
        elif row.sort != "item":
            self._edit(lambda: self._editor.press(key))

    def paste(self, text: str) -> None:
        self._edit(lambda: self._editor.insert(text))

    def _edit(self, change: Any) -> None:
        before = self._editor.text
        change()
        if self._row.sort == "field" and self._editor.text != before:
            self._draft.write(self._row, self._editor.text)

    def click_body(self, x: int, y: int) -> None:
        self._go_to(self._first + y - 1)

    def _add(self, name: str) -> None:
        place = self._draft.add(self._row, name)
        self._go_to(self._at + (1 if place in self._draft.opened else 0))

    def _save(self) -> None:
        draft, one = self._draft, self._one
        if (sheet := draft.sheet) is None:
            wrong = [number for number, row in enumerate(self._rows) if draft.problem(row)]
            self._go_to(wrong[0] if wrong else self._at)
            raise Refusal(str(Problem(*next(iter(draft.problems.items())))))

        def decision(step: Draft) -> None:
            if one:
                rewrite(step, step.fight[one.tag], sheet)
            else:
                join(step, sheet)

        if not one or sheet != one.sheet:
            self._live.perform(f"{'edit' if one else 'create'} {sheet.name}", decision)
        self.desk.close()

    def header(self, width: int) -> tuple[Line, Line]:
        title = f"Edit {self._one.name}" if self._one else "New character"
        return line(strong(title)), line(bad("not valid yet") if self._draft.problems else "")

    def hints(self) -> list[Hint]:
        row = self._row
        own = {
            "item": [("space", "open or fold"), ("delete", "remove")],
            "add": [("a-z", "search")],
        }
        cycle = [("space", "change")] if row.choices else []
        enter = "add" if row.sort == "add" else "save"
        return [("↑↓", "move"), *own.get(row.sort, cycle), ("enter", enter), ("escape", "cancel")]

    def status(self, width: int) -> list[Line]:
        row, whole = self._row, self._draft.problems.get((), "")
        own = self._draft.problem(row)
        about = line(bad(f"{row.label} {own}" if own else whole)) or line(dim(row.shape.about))
        if row.sort == "add":
            found = self._matches()
            new = (
                [line(dim("Not in the library: Enter makes a new one of that name."))]
                if self._editor.text and not found
                else []
            )
            about = joined([*(strong(n) for n in found[:1]), *map(dim, found[1:12]), *new])
        return self.notices(width) or [about]

    def _drawn(self, row: FormRow, current: bool, width: int) -> Line:
        draft = self._draft
        label = fit(
            line("  " * row.depth, accent("▶ ") if current else "  ", dim(row.label)),
            LABEL + 2 * row.depth,
        )
        if row.sort == "item":
            sign = "▾ " if row.place in draft.opened else "▸ "
            value = line(sign, strong(str(draft.value(row.place).get("name", ""))))
        elif current:
            value = self._editor.shown(width - LABEL - 2 * row.depth)
        else:
            value = line(dim("+ add") if row.sort == "add" else as_text(draft.value(row.place)))
        problem = draft.problem(row)
        aside = bad(f"✗ {problem}") if problem else dim(" / ".join(row.choices) * current)
        drawn = fit(line(label, fit(value, max(12, width_of(value))), " ", aside), width)
        return toned(drawn, "bar") if current else drawn

    def body(self, width: int, height: int) -> Picture:
        left = width if width < 100 else width * 3 // 5
        room = max(1, height - 2)
        self._first = first = window(len(self._rows), room, self._at)
        shown = enumerate(self._rows[first : first + room], first)
        rows = [self._drawn(row, number == self._at, left - 4) for number, row in shown]
        fields = box(
            "Fields", rows, left, height, more=hidden_rows(first, room, len(self._rows)), lit=True
        )
        if left == width:
            return fields
        return beside(fields, box("Sheet", self._preview(width - left - 4), width - left, height))

    def _preview(self, width: int) -> Picture:
        fight, sheet = self._live.session.fight, self._draft.last_valid
        if sheet is None:
            return flow([line(dim("The sheet shows here once it has a name."))], width)
        one = fight.game.combatant("", sheet)
        return [row for items in paragraphs(fight, one) for row in flow(items, width)]
