"""The events that every game has. Their `kind` strings and fields are the save format."""

from types import ModuleType

from affray_rules.engine.event import Event
from affray_rules.engine.events import action, amending, party, roster, time


def events_defined_in(*modules: ModuleType) -> tuple[type[Event], ...]:
    """Return the event classes that these modules define, and not those that they import."""
    return tuple(
        thing
        for module in modules
        for thing in vars(module).values()
        if isinstance(thing, type)
        and issubclass(thing, Event)
        and thing.__module__ == module.__name__
    )


COMMON = events_defined_in(action, roster, time, party, amending)
