"""A sheet's fields in groups, and its lists of weapons, armor and spells."""

from collections.abc import Callable, Iterable
from typing import cast

from textual import events, on
from textual.app import ComposeResult
from textual.containers import ItemGrid
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, Collapsible, Input, OptionList

from affray.sheet_draft import SheetDraft
from affray.widgets.fields import DraftChanged, Field
from affray.widgets.host import host
from affray.widgets.tables import LineList
from affray_rules.engine.model import LibraryEntry, Model, Raw
from affray_rules.errors import Refusal
from affray_rules.language.reading import Place
from affray_rules.language.shapes import Group, Shape, groups, shapes
from affray_rules.text import bad, dim, line, strong
from affray_rules.words import folded, search, squashed

Within = Callable[[], Place]


class Box(Widget):
    def __init__(self, title: str, *children: Widget) -> None:
        super().__init__(*children)
        self.border_title = Content(title)


class Fold(Collapsible):
    """Its contents are made when it is first opened, since most never are."""

    def __init__(
        self, title: str, contents: Callable[[], Iterable[Widget]], keys: Iterable[str] = ()
    ) -> None:
        super().__init__(title=title, collapsed_symbol="▸", expanded_symbol="▾")
        self._make: Callable[[], Iterable[Widget]] | None = contents
        self.keys = tuple(keys)

    async def unfold(self) -> None:
        make, self._make = self._make, None
        if make:
            await self.query_one(Collapsible.Contents).mount_all(make())
        self.collapsed = False

    async def on_collapsible_expanded(self, event: Collapsible.Expanded) -> None:
        event.stop()
        await self.unfold()


def _is_a_list_of_things(shape: Shape) -> bool:
    return shape.kind == "list" and shape.item.kind == "model"


def _contents(
    draft: SheetDraft, model: type[Model], keys: Iterable[str], within: Within
) -> list[Widget]:
    shown = {key: shapes(model)[key] for key in keys}
    fields = [
        Field(draft, model, key, within) for key in shown if not _is_a_list_of_things(shown[key])
    ]
    narrowest = 25 if all(field.shape.kind == "number" for field in fields) else 34
    lists = [
        ItemList(draft, key, shape, within)
        for key, shape in shown.items()
        if _is_a_list_of_things(shape)
    ]
    return [*([ItemGrid(*fields, min_column_width=narrowest)] if fields else []), *lists]


def grouped(draft: SheetDraft, model: type[Model], within: Within) -> list[Widget]:
    """The widgets for a whole sheet, or for one thing on it."""

    def shown(group: Group) -> list[Widget]:
        def contents() -> list[Widget]:
            return _contents(draft, model, group.keys, within)

        if group.folded:
            return [Fold(group.title, contents, group.keys)]
        return contents() if within() else [Box(group.title, *contents())]

    return [widget for group in groups(model, draft.value(within())) for widget in shown(group)]


class ItemRow(Widget):
    """One weapon, spell or the like: a line that opens into its fields."""

    def __init__(
        self, draft: SheetDraft, model: type[LibraryEntry], raw: Raw, in_list: Within
    ) -> None:
        super().__init__()
        self._draft, self._model, self._raw, self._in_list = draft, model, raw, in_list
        self.fold = Fold("", lambda: grouped(draft, model, lambda: self.place))

    @property
    def place(self) -> Place:
        items = self._draft.value(self._in_list())
        return (*self._in_list(), next(n for n, raw in enumerate(items) if raw is self._raw))

    def compose(self) -> ComposeResult:
        remove = Button("remove", compact=True)
        remove.can_focus = False
        yield self.fold
        yield remove

    def on_mount(self) -> None:
        self.update()

    def update(self) -> None:
        try:
            about = dim(self._draft.library.read(self._model, self._raw).summary())
        except Refusal:
            about = bad(f"✗ {self._draft.problem(self.place)}")
        title = host(self).colours.content(strong(str(self._raw.get("name", ""))), " ", about)
        self.fold.title = cast("str", title)  # It takes content too, and then reads no markup.

    @on(Button.Pressed)
    async def discard(self, event: Button.Pressed | None = None) -> None:
        if event:
            event.stop()
        items = self.query_ancestor(ItemList)
        self._draft.remove(self.place)
        self.add_class("-discarded")
        items.adder.focus_input()
        items.post_message(DraftChanged())
        self.remove()


class Adder(Widget):
    """Searches the library as a name is typed, and offers to make a new thing of that name."""

    def __init__(self, draft: SheetDraft, shelf: str, add: Callable[[str], object]) -> None:
        super().__init__()
        self._library, self._shelf, self._add = draft.library, shelf, add
        self._text = Input(
            placeholder=f"+ add {shelf}: type a name, or Enter to browse", compact=True
        )
        self._list, self._names = LineList(), list[str]()
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        yield self._text
        yield self._list

    @property
    def is_open(self) -> bool:
        return self._list.display

    @property
    def is_at_the_top(self) -> bool:
        return not self._list.highlighted

    def focus_input(self) -> None:
        self._text.focus()

    def _offer(self) -> None:
        typed, shelf, library = self._text.value.strip(), self._shelf, self._library
        found = [
            name
            for name in search(typed, library.names(shelf))
            if squashed(typed) in squashed(name)
        ][:200]
        rows = [
            (line(strong(name)), line(dim(library.entry(shelf, name).summary()))) for name in found
        ]
        if typed and folded(typed) not in map(folded, found):
            found.append(typed)
            rows.append((line(strong(typed)), line(dim(f"new: make your own {shelf}"))))
        self._names, self._list.display = found, bool(found)
        self._list.show(rows)
        self.call_after_refresh(self.scroll_visible, animate=False)

    def close(self) -> None:
        self._list.display = False
        with self.prevent(Input.Changed):
            self._text.clear()

    def move(self, rows: int) -> None:
        self._list.move(rows)

    @on(Input.Changed)
    def _typed(self, event: Input.Changed) -> None:
        event.stop()
        if event.value:
            self._offer()
        else:
            self.close()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._text:
            self._offer()

    def on_descendant_blur(self) -> None:
        self._list.display = False

    @property
    def unfinished(self) -> str:
        return self._text.value.strip()

    @on(OptionList.OptionSelected)
    def accept(self) -> None:
        """Add what is highlighted; or with nothing on offer, offer something."""
        if not self.is_open:
            self._offer()
            return
        name = self._names[self._list.highlighted or 0]
        self.close()
        self.call_later(self._add, name)


class ItemList(Widget):
    def __init__(self, draft: SheetDraft, key: str, shape: Shape, within: Within) -> None:
        super().__init__()
        self._draft, self._model = draft, shape.item.model
        self._place: Within = lambda: (*within(), key)
        self.adder = Adder(draft, self._model.SHELF, self._add)

    def compose(self) -> ComposeResult:
        for raw in self._draft.value(self._place()) or ():
            yield ItemRow(self._draft, self._model, raw, self._place)
        yield self.adder

    async def _add(self, name: str) -> None:
        raw, is_new = self._draft.add(self._place(), self._model.SHELF, name)
        item = ItemRow(self._draft, self._model, raw, self._place)
        await self.mount(item, before=self.adder)
        if is_new:
            await item.fold.unfold()
        # A new thing has its name already, so its second field is the first to fill in.
        (item.query(Field)[1].control if is_new else item.query_one("CollapsibleTitle")).focus()
        self.post_message(DraftChanged())
