"""What another assistant wrote about a person, read as that person would say it."""

from tinytalk.language.third_person.framing import only_frames_a_list
from tinytalk.language.third_person.person import Person, is_about_the_person, person_in
from tinytalk.language.third_person.rewording import said_of, standalone_parts

__all__ = [
    "Person",
    "is_about_the_person",
    "only_frames_a_list",
    "person_in",
    "said_of",
    "standalone_parts",
]
