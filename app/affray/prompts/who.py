"""Asking which combatants."""

from affray.prompts.editor import character
from affray.prompts.prompt import Menu, Prompt, odds_of
from affray.prompts.slots import PartialCommand, ValuePrompt, word_for
from affray_rules.commands.roster import copies_of
from affray_rules.engine.fight import Combatant
from affray_rules.engine.panes import Row
from affray_rules.engine.turns import turn_order
from affray_rules.errors import Refusal
from affray_rules.language.command import Call
from affray_rules.language.slots import Who
from affray_rules.text import Line, Span, accent, bad, dim, line
from affray_rules.words import matches, search

# While someone is being picked, these stand for the two-letter tags that are in view.
SHORTCUTS = "1234567890!#$%^&*()_=;:'\"./\\|[]{}<>?~`@"


class WhoPrompt(ValuePrompt):
    """A tag picks someone, and its capital all their copies. Other letters spell a name."""

    picking = True

    def __init__(self, so_far: PartialCommand, call: Call, slot: Who) -> None:
        super().__init__(so_far, call)
        self.many, self._half_a_tag = slot.asks_for_several(call.scope), ""
        self.shortcuts: dict[str, str] = {}  # By tag.
        self._people: dict[str, Combatant] = {c.tag: c for c in turn_order(so_far.session.fight)}
        if not self._people:
            raise Refusal("Nobody is here yet.")
        # A target is chosen from a list that gives the odds against each.
        self._aiming = slot.name == "target"
        self._listed = list(self._people.values())
        if self._aiming:
            subject = call.scope.subject
            living = [c for c in self._listed if not c.gone and (self.many or c is not subject)]
            self._listed = sorted(living, key=lambda c: c.side == subject.side) or self._listed
        self._at = next((n for n, c in enumerate(self._listed) if c.tag == so_far.focus), 0)
        if slot.likely and (likely := slot.likely(call.scope)):
            self._listed, self._at = likely, 0

    @property
    def _offered(self) -> list[Combatant]:
        if self.picking:
            return self._listed
        by_name = {one.name: one for one in self._people.values()}
        return [by_name[name] for name in search(self.editor.text, by_name)]

    def give_shortcuts(self, in_view: list[Combatant]) -> None:
        """Give one key to each two-letter tag in view. They then hold still."""
        long_tags = (one.tag for one in in_view if len(one.tag) > 1)
        self.shortcuts = self.shortcuts or dict(zip(long_tags, SHORTCUTS, strict=False))

    def paste(self, text: str) -> Prompt | None:
        """A name is a name, though its letters could be tags. Anything else is typed."""
        text, names = " ".join(text.split()), (one.name for one in self._people.values())
        if not self.picking or (len(text) > 2 and matches(text, names)):
            self.picking, self.marked, self._half_a_tag, self._at = False, (), "", 0
            return super().paste(text)
        prompt: Prompt | None = self
        while text and prompt is self:
            prompt, text = self.press(text[0].replace(" ", "space")), text[1:]
        return prompt.paste(text) if prompt and text else prompt

    def choose(self, row: int) -> Prompt | None:
        self.marked = (
            (*self.marked, self._offered[row].tag) if self.many else (self._offered[row].tag,)
        )
        self.marked, self._half_a_tag = tuple(dict.fromkeys(self.marked)), ""
        return self.accept()

    def press(self, key: str) -> Prompt | None:
        if key in ("up", "down"):
            self._at = (self._at + (1 if key == "down" else -1)) % (len(self._offered) or 1)
            return self
        if self.picking and key not in ("escape", "enter"):
            return self._by_tag(key)
        following = super().press(key)
        if key != "enter":
            self._at, self.picking = 0, not self.editor.text
        return following

    def _by_tag(self, key: str) -> Prompt | None:
        typed = character(key)
        if typed.isalpha():
            return self._letter(typed)
        self.editor.set("")
        if key == "backspace":
            self.marked = self.marked if self._half_a_tag else self.marked[:-1]
            self._half_a_tag = ""
        elif key == "," and self.many:
            self._take()
        elif key == "space":
            return self.accept()
        elif key == "+" and self.call.command.instead and self._aiming:
            self.accept()
            again = f"{self.call.command.name} {word_for(self.call.scope.values[0])}"
            return self.so_far._replace(text=again).ask()
        elif (typed.isdigit() or typed == "-") and self._begins_the_next_slot():
            following = self.accept()
            return following.press(key) if following else None
        elif tag := next((tag for tag, sign in self.shortcuts.items() if sign == typed), ""):
            return self.pick(tag)
        return self

    def _begins_the_next_slot(self) -> bool:
        return bool((self.marked or self._half_a_tag) and self.call.waiting[1:])

    def _letter(self, letter: str) -> Prompt | None:
        self.editor.insert(letter)
        if self._half_a_tag and not self._begun_by(self._half_a_tag + letter):
            self._take()
        letters = self._half_a_tag + letter
        if not (tags := self._begun_by(letters)):
            self.picking, self.marked, self._half_a_tag, self._at = False, (), "", 0
            return self
        self._half_a_tag = letters
        return self.pick(letters) if tags == [letters.lower()] else self

    def _begun_by(self, letters: str) -> list[str]:
        return [tag for tag in self._people if tag.startswith(letters.lower())]

    def pick(self, tag: str) -> Prompt | None:
        self._half_a_tag = tag
        self._take()
        return self if self.many else self.accept()

    def _take(self) -> None:
        letters, self._half_a_tag = self._half_a_tag, ""
        if one := self._people.get(letters.lower()):
            group = [one] if letters.islower() else copies_of(self.so_far.session.fight, one)
            if new := [c.tag for c in group if c.tag not in self.marked]:
                self.marked = (*self.marked, *new)
            else:
                self.marked = tuple(tag for tag in self.marked if tag != one.tag)

    def chosen(self) -> list[Combatant]:
        return [self._people[tag] for tag in self.marked] or self._offered[self._at :][:1]

    def accept(self) -> Prompt | None:
        self._take()
        return self.go_on(people) if (people := self.chosen()) else self

    def go_on(self, people: list[Combatant]) -> Prompt | None:
        return self.so_far.plus(word_for(people if self.many else people[:1])).ask()

    def asking(self, width: int) -> Line:
        names = ", ".join(one.name for one in self.chosen())
        if not self.picking:
            found = dim(names) if names else bad("is no tag, and no name")
            return line(super().asking(width // 2), " ", found)
        return line(self.question, names if self.marked else dim(names), f" {self._half_a_tag}")

    def context(self) -> list[Line]:
        return [line(dim(self.call.command.about))]

    def menu(self) -> Menu | None:
        offered = self._offered

        def row(number: int) -> Row:
            one = offered[number]
            odds = odds_of(self.so_far.session, self.so_far.plus(word_for([one])).text)
            tag = line(
                Span(self.shortcuts.get(one.tag, one.tag), "key"),
                accent(" +" if one.tag in self.marked else ""),
            )
            return tag, line(one.name), odds

        shows = offered and (self._aiming or not self.picking)
        return Menu(self.slot.name.capitalize(), len(offered), self._at, row) if shows else None

    def hints(self) -> list[tuple[str, str]]:
        by_tag = "pick one or more" if self.many else "pick by tag"
        hints = [("a-z", by_tag if self.picking else "search")]
        if self.call.command.instead and self._aiming:
            hints.append(("+", "and a second spell"))
        if self.many and self.picking:
            hints.append(("A-Z", "with copies"))
        return [*hints, ("↑↓", "choose"), *super().hints()]
