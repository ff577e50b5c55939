"""Pictures of the players' page, taken in a real browser."""

from pathlib import Path

from affray_saves.play import starting
from support.page import PHONE, TV, Served, chromium


def take_pictures(
    folder: Path, rules: str = "terrisi", beats: int = 14, scheme: str = "dark"
) -> None:
    """Play some beats of a demo, and save the page as a TV shows it and as a phone does."""
    with starting.demo(rules) as session, Served() as served, chromium() as browser:
        session.run(f"title {session.saved.header.title}")
        for _ in range(beats):
            session.run("next")
        for name, size, scale in (("tv", TV, 0.5), ("phone", PHONE, 1)):
            page = browser.new_page(viewport=size, color_scheme=scheme, device_scale_factor=scale)
            page.goto(served.address)
            page.locator("#party button").last.wait_for()
            if size is PHONE:
                page.locator("#party button").last.click()  # Choose a character, as a player would.
            page.screenshot(path=folder / f"page-{name}.png")
