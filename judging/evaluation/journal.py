"""Parses the evaluator SDK's record of the solution's behavior, which is untrusted input.

judging/sdk/noj_evaluator_sdk/_journal.py writes it. Each line is one of:

    call <prefix of the request>
    <microseconds> <repr of a value from the solution>
    event <JSON object>
"""

from dataclasses import dataclass, field
from typing import Self

from pydantic import BaseModel, ValidationError

MAX_EVENTS = 10_000


class JournalEvent(BaseModel):
    name: str
    function: str = ""
    # The solution reports its exception's type and line itself, so it can forge them.
    type: str = ""
    line: str = ""
    scores_zero: bool = False
    from_solution: bool = False


@dataclass
class Journal:
    events: list[JournalEvent] = field(default_factory=list)
    solution_values: list[str] = field(default_factory=list)  # the repr of each
    # A prefix of each call's arguments, as JSON.
    call_arguments: list[str] = field(default_factory=list)
    call_time_us: int = 0
    ended_during_call: bool = False

    @classmethod
    def parse(cls, content: bytes) -> Self:
        journal = cls()
        seen_events: set[str] = set()
        for line in content.decode(errors="replace").split("\n"):
            tag, _, body = line.partition(" ")
            if tag.isdecimal() and len(tag) < 10:
                journal.call_time_us += int(tag)
                journal.solution_values.append(body)
                journal.ended_during_call &= tag == "0"  # 0 is for a capability's arguments
            elif tag == "call":
                journal.call_arguments.append(body.partition(",[")[2])
                journal.ended_during_call = True
            elif tag == "event" and body not in seen_events and len(seen_events) < MAX_EVENTS:
                seen_events.add(body)
                try:
                    journal.events.append(JournalEvent.model_validate_json(body))
                except ValidationError:
                    continue
        return journal

    def find_event(self, *names: str) -> JournalEvent | None:
        """Return the first event with any of `names`."""
        return next((event for event in self.events if event.name in names), None)
