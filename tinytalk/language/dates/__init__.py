"""Dates as people write and say them."""

from tinytalk.language.dates.amending import moved, names_no_subject
from tinytalk.language.dates.asking import (
    days_named,
    days_searched,
    names_the_plan,
    read_agenda_question,
    read_span,
)
from tinytalk.language.dates.field import read_field, write_field
from tinytalk.language.dates.moments import read_day_end, read_expiry, read_moment
from tinytalk.language.dates.plans import read_plan_request, separate_plans
from tinytalk.language.dates.reading import read_when
from tinytalk.language.dates.saving import (
    field_for_a_plan,
    is_reminder,
    needs_its_day,
    same_occasion,
    starts_later,
    understood,
)
from tinytalk.language.dates.starts import as_begun
from tinytalk.language.dates.wording import day, deadline, describe, full_day, time_labels

__all__ = [
    "as_begun",
    "day",
    "days_named",
    "days_searched",
    "deadline",
    "describe",
    "field_for_a_plan",
    "full_day",
    "is_reminder",
    "moved",
    "names_no_subject",
    "names_the_plan",
    "needs_its_day",
    "read_agenda_question",
    "read_day_end",
    "read_expiry",
    "read_field",
    "read_moment",
    "read_plan_request",
    "read_span",
    "read_when",
    "same_occasion",
    "separate_plans",
    "starts_later",
    "time_labels",
    "understood",
    "write_field",
]
