"""The key to write in a new memory's file, where its wording gives none or a wrong one."""

from collections.abc import Mapping

from tinytalk.language.facts.keys import PROFILE_KEYS
from tinytalk.language.reading import LIKELY, About, Reading, Slot
from tinytalk.vault.files.memory_file import NO_KEY

_SURE = 0.8
_LONGEST = 200


def key_for(reading: Reading, worded: Mapping[str, str]) -> str | None:
    """`worded` are the values that the wording gives. None leaves those as they are."""
    if worded:
        return NO_KEY if _misleads(reading, worded) else None
    told = reading.main
    if len(reading.told) > 1 or reading.headed or len(reading.text) > _LONGEST:
        return None
    # The profile is in every prompt, so a guess must not put a delicate matter there.
    mine_now = told.now and told.about is About.ME and told.delicacy < LIKELY
    sure = told.value and told.slot in PROFILE_KEYS and told.slots[told.slot] >= _SURE
    return told.slot.value if mine_now and sure else None


def _misleads(reading: Reading, worded: Mapping[str, str]) -> bool:
    """ "I am Bengali" gives no name, "I moved to Bitwarden" no home, and a stay of two weeks none either."""
    if reading.unread:
        return False
    for key, value in worded.items():
        held = reading.across(value)
        if key in PROFILE_KEYS and (reading.headed or not any(stretch.now for stretch in held)):
            return True
        if key in list(Slot) and all(each.slots[Slot.NONE] >= _SURE for each in held):
            return True
    return False
