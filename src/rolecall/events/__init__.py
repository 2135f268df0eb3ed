"""From frames, trees and entities to events: who did what, whether it happened and who must."""

from rolecall.events.event import DUTIES, HAPPENED, Event, Phrase
from rolecall.events.events import events_of

__all__ = ["DUTIES", "HAPPENED", "Event", "Phrase", "events_of"]
