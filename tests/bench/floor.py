"""The floor: the least that a Textual app can be."""

from textual.app import App
from textual.widgets import Static


class Floor(App):
    presses = 0

    def compose(self):
        yield Static("READY")

    def on_key(self):
        self.presses += 1
        self.query_one(Static).update(f"READY {self.presses}")


Floor().run()
