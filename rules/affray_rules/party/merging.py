"""Making a change to a sheet that has changed in other ways since. Sheets are plain data here."""

from typing import Any

from affray_rules.engine.model import Raw


def _name_of(item: object) -> object:
    return item.get("name") if isinstance(item, dict) else item


def _place_of(item: object, items: list[object]) -> int | None:
    """Find an item in a list: an exact copy if there is one, and otherwise one of its name."""
    if item in items:
        return items.index(item)
    return next((n for n, other in enumerate(items) if _name_of(other) == _name_of(item)), None)


class Merger:
    """Numbers move by as much as they moved, and things gained or lost are added or taken away."""

    def __init__(self) -> None:
        self.misfits: list[str] = []  # What could not be done so, each as the end of a sentence.

    def merge(self, now: Raw, old: Raw, new: Raw, within: str = "") -> Raw:
        """Return `now`, with the change from `old` to `new` made to it."""
        values = {
            key: self._merge_value(now.get(key), old.get(key), new.get(key), f"{within}{key}")
            for key in now | new
        }
        return {key: value for key, value in values.items() if value is not None}

    def _merge_value(self, now: Any, old: Any, new: Any, field: str) -> object:
        """Merge one field. None stands for a value that is missing."""
        if old == new:
            return now
        if type(now) is type(old) is type(new) is int:
            return self._merge_number(now, old, new, field)
        if type(now) is type(old) is type(new) is list:
            return self._merge_list(now, old, new)
        if type(now) is type(old) is type(new) is dict:
            return self.merge(now, old, new, f"{field} ")
        if now is not None and now not in (old, new):
            self.misfits.append(
                f"had {field} {now} in the party, which the fight's change replaces"
            )
        return new

    def _merge_number(self, now: int, old: int, new: int, field: str) -> int:
        total = now + new - old
        if total >= 0 or min(now, old, new) < 0:
            return total
        if field == "hurt":
            self.misfits.append(f"is at full health, so {-total} of that healing is not counted")
        elif field == "coin":
            self.misfits.append(f"had only {now:,} coin, of the {old - new:,} that the fight took")
        return 0

    def _merge_list(self, now: list[object], old: list[object], new: list[object]) -> list[object]:
        result, gained, changed_or_lost = list(now), list(new), []
        for item in old:
            if item in gained:
                gained.remove(item)
            else:
                changed_or_lost.append(item)
        for item in changed_or_lost:
            place, changed = _place_of(item, result), _place_of(item, gained)
            became = None if changed is None else gained.pop(changed)
            if place is None:
                self.misfits.append(f"no longer had {_name_of(item)}: see who has it now")
            elif became is None:
                del result[place]
            else:
                result[place] = self._merge_value(result[place], item, became, str(_name_of(item)))
        return result + gained
