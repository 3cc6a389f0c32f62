"""A clock and a zone that a test can move."""

import os
import time
from contextlib import contextmanager
from datetime import datetime

import time_machine


@contextmanager
def clock_at(moment, zone="UTC"):
    """The machine is in this zone, and its clock has just shown this time."""
    before = os.environ.get("TZ")
    os.environ["TZ"] = zone
    time.tzset()
    try:
        now = datetime.fromisoformat(moment).astimezone()
        with time_machine.travel(now.timestamp()):
            yield now
    finally:
        os.environ.pop("TZ") if before is None else os.environ.update(TZ=before)
        time.tzset()
