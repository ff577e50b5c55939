"""One field of a sheet: its label, a control that fits what it holds, and its help."""

from collections.abc import Callable

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Label, Select, Static, Switch

from affray.sheet_draft import SheetDraft, as_text
from affray.widgets.host import host
from affray_rules import limits
from affray_rules.engine.model import Model
from affray_rules.language.reading import Place
from affray_rules.language.shapes import shapes
from affray_rules.words import matches

YES_OR_NO = ("yes", "no")


class DraftChanged(Message):
    """Something on the sheet has changed."""


class Field(Widget):
    def __init__(
        self, draft: SheetDraft, owner: type[Model], key: str, within: Callable[[], Place]
    ) -> None:
        """`within` gives the place of its table, which moves as others are removed."""
        self.shape = shapes(owner)[key]
        super().__init__(classes="-number" if self.shape.kind == "number" else "")
        self._draft, self._owner, self._key, self._within = draft, owner, key, within
        self._help, self._state = Static(classes="help", markup=False), Static(classes="state")
        self._shown: object = None
        self.is_touched, self._letters = False, ""
        self.control = self._control()

    @property
    def place(self) -> Place:
        return (*self._within(), self._key)

    def _control(self) -> Input | Switch | Select[str]:
        shape, table = self.shape, self._draft.value(self._within())
        value = table.get(self._key, shape.default)
        if shape.kind == "flag" and not shape.optional:
            self._shown = bool(value)
            return Switch(bool(value), animate=False)
        if shape.kind in ("flag", "choice"):
            self._shown = (
                YES_OR_NO[not value] if isinstance(value, bool) else value
            ) or Select.NULL
            choices = [(word, word) for word in shape.choices or YES_OR_NO]
            blank = shape.optional or value is None
            return Select(
                choices,
                value=self._shown,
                allow_blank=blank,
                prompt="as usual" if shape.optional else "choose",
                compact=True,
            )
        self._shown = text = as_text(shape, value)
        if_empty = as_text(shape, shape.default)
        return Input(text, placeholder=if_empty, compact=True, max_length=limits.TEXT + 1)

    def press(self, key: str) -> bool:
        """Change a switch or a choice with ← and →, or with a choice's first letters."""
        control, choices = self.control, list(self.shape.choices or YES_OR_NO)
        self._letters = self._letters + key if len(key) == 1 else ""
        if isinstance(control, Input) or not (self._letters or key in ("left", "right")):
            return False
        now = YES_OR_NO[not control.value] if isinstance(control, Switch) else control.value
        if self._letters:
            self._letters = self._letters if matches(self._letters, choices) else key
            word = next(iter(matches(self._letters, choices)), "")
        else:
            place = choices.index(now) if isinstance(now, str) else -(key == "right")
            word = choices[(place + (1 if key == "right" else -1)) % len(choices)]
        if word and isinstance(control, Switch):
            control.value = word == "yes"
        elif word and isinstance(control, Select):
            control.value = word
        return True

    def compose(self) -> ComposeResult:
        state = [self._state] if isinstance(self.control, Switch) else []
        yield Horizontal(Label(self.shape.label, markup=False), self.control, *state)
        yield self._help

    def on_mount(self) -> None:
        self.update(strict=False)

    def on_click(self) -> None:
        """A number is typed anew, as it is when Tab reaches it."""
        if not self.has_focus_within:
            self.control.focus()
        elif isinstance(self.control, Input) and self.shape.kind == "number":
            self.control.select_all()

    def on_descendant_focus(self) -> None:
        self.add_class("-current")
        self.scroll_visible(animate=False)

    def on_descendant_blur(self) -> None:
        self.set_class(self.has_focus_within, "-current")

    @on(Input.Changed)
    @on(Switch.Changed)
    @on(Select.Changed)
    def _changed(self, event: Input.Changed | Switch.Changed | Select.Changed) -> None:
        if event.value != self._shown:
            self._shown, self.is_touched = event.value, True
            given = event.value if isinstance(event.value, str | bool) else ""
            self._draft.write(self.place, self._owner, self.shape, given)
            self.post_message(DraftChanged())

    def update(self, strict: bool) -> None:
        """Show its help or its problem. Until `strict`, an empty field is not called missing."""
        problem = self._draft.problem(self.place) if strict or self.is_touched else ""
        words = host(self).colours.content(f"✗ {problem}" if problem else self.shape.about)
        if words != self._help.content:
            self._help.update(words)
            self.set_class(bool(problem), "-wrong")
        if isinstance(self.control, Switch):
            if (word := YES_OR_NO[not self.control.value]) != self._state.content:
                self._state.update(word)
        elif isinstance(self.control, Input) and self.shape.kind == "number" and not self.place[1:]:
            follows = None if self.is_touched else self._draft.implied_value(self._key)
            if follows is not None and str(follows) != self._shown:
                self._shown = self.control.value = str(follows)
