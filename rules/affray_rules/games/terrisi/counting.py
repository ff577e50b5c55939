"""Terrisi counts successes: the dice that reach a target number."""

from affray_rules.dice.counting import Counting
from affray_rules.text import Span


class Successes(Counting):
    def worth(self, face: int, target: int) -> int:
        return int(face >= target)


class CombatCount(Successes):
    """A six counts twice, and a one takes a success away."""

    def worth(self, face: int, target: int) -> int:
        return {1: -1, 6: 2}.get(face) or super().worth(face, target)

    def format_face(self, face: int, target: int) -> Span:
        marked = {1: Span("1⁻", "bad strong"), 6: Span("6²", "good strong")}
        return marked.get(face) or super().format_face(face, target)


PLAIN, COMBAT = Successes("plain"), CombatCount("combat")
