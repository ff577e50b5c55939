"""The players' view. It draws only from `readers.players`, never from the fight itself."""

from itertools import islice

from affray.desk import Desk
from affray.draw.boxes import beside, box, columns
from affray.draw.cells import Picture, centred, fit, toned, wrap_all
from affray.draw.letters import large
from affray.pages.page import Hint, Page
from affray_rules.engine.game import Row
from affray_rules.readers.players import PlayersView, Seen, players_view, safe_events
from affray_rules.text import Line, Span, accent, bad, dim, good, joined, line, strong, warn
from affray_saves.following import Follower

TONES = {"unhurt": good, "hurt": warn, "frozen": warn, "fled": dim, "dead": dim}
LOG_LINES = 100


class Watch(Page):
    pulse = 0.2
    status_rows = 0

    def __init__(self, desk: Desk, follower: Follower) -> None:
        super().__init__(desk)
        self._follower = follower
        self._look()

    def _look(self) -> None:
        history = self._follower.saved.history
        self._view = players_view(history)
        newest = islice(safe_events(history, newest_first=True), LOG_LINES)
        self._log = [
            line(Span(words, "" if event.concerns() else "heading")) for _, event, words in newest
        ][::-1]

    def tick(self) -> bool:
        if changed := self._follower.catch_up():
            self._look()
        return changed

    def press(self, key: str) -> None:
        if key == "q":
            self.desk.close()

    def hints(self) -> list[Hint]:
        return [("q", "quit")]

    def header(self, width: int) -> tuple[Line, Line]:
        stale = warn("waiting for the file" if self._follower.stale else "")
        stage = f"Round {self._view.round}" if self._view.round else "Line-up"
        return line(strong(self._follower.saved.header.title)), joined([stale, strong(stage)])

    def _banner(self, width: int, height: int) -> Picture:
        view = self._view
        big = (
            view.result.partition(":")[0]
            or view.active
            or (f"Round {view.round}" if view.round else "")
        )
        letters = large(big, width - 2, tall=height >= 30)
        now = line(dim("Now: "), strong(view.active)) if view.active else ()
        after = line(dim("Next: "), strong(view.next)) if view.next else ()
        words = line(strong(view.result)) or joined([now, after], "     ")
        rows = [(), *(line(accent(row)) for row in letters), (), words] if height >= 16 else [words]
        # The same height for every name, so that the list below holds still.
        wanted = 1 if height < 16 else 9 if height >= 30 else 6
        return [centred(row, width) for row in rows] + [()] * (wanted - len(rows))

    def _row(self, seen: Seen) -> Row:
        view, health = self._view, seen.health
        mark = "▶" if seen.name == view.active else "›" if seen.name == view.next else " "
        state = TONES.get(seen.state, bad)(seen.state)
        name = (dim if seen.fallen else strong)(seen.name)
        if health is None:
            return line(accent(mark)), line(name), line(state), (), ()
        more = joined([state, *map(warn, seen.conditions)])
        return line(accent(mark)), line(name), health, line(f"{health.value}/{health.full}"), more

    def _order(self, width: int, height: int) -> Picture:
        shown, left_out = _who_fits(self._view, max(1, height - 2))
        pitch = max(1, min(3, (height - 2) // max(1, len(self._view.order))))
        rows = columns(
            [self._row(s) for s in shown], width - 4, numbers={3}, bars=max(10, width // 4), space=2
        )
        spaced: Picture = [()] if pitch > 2 else []
        for seen, row in zip(shown, rows, strict=True):
            lit = "selected" if seen.name == self._view.active else ""
            spaced += [toned(fit(row, width - 4), lit), *[()] * (pitch - 1)]
        return box("Order", spaced, width, height, more=left_out)

    def body(self, width: int, height: int) -> Picture:
        banner = self._banner(width, height)
        room = max(0, height - len(banner))
        left = width if width < 70 else width * 3 // 5
        order = self._order(left, room)
        if left == width:
            return banner + order
        log = wrap_all(self._log, width - left - 4)[-max(1, room - 2) :]
        return banner + beside(order, box("What happened", log, width - left, room))


def _who_fits(view: PlayersView, room: int) -> tuple[list[Seen], str]:
    """The party comes first, then the foes around the turn. Also says who is left out."""
    if len(view.order) <= room:
        return view.order, ""
    at = next((n for n, seen in enumerate(view.order) if seen.name == view.active), 0)
    in_turn = view.order[at:] + view.order[:at]
    standing = [seen for seen in in_turn if seen.health or not seen.fallen]
    by_need = sorted(standing, key=lambda seen: not (seen.health or seen.name == view.active))
    kept, rest = {seen.name for seen in by_need[:room]}, by_need[room:]
    heroes, fallen = sum(bool(seen.health) for seen in rest), len(view.order) - len(standing)
    counts = {"more of the party": heroes, "more foes": len(rest) - heroes, "fallen": fallen}
    left_out = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    return [seen for seen in view.order if seen.name in kept], left_out
