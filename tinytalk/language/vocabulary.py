"""Classes of English words. They decide what a sentence sets; no relation has to be listed here to have a key."""

from tinytalk.language.lexicon import in_order, word_class


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def any_of(words: frozenset[str]) -> str:
    """A pattern for one of the words."""
    return f"(?:{'|'.join(sorted(words, key=lambda word: (-len(word), word)))})"


ACQUAINTANCES = word_class("people/acquaintances")
KIN = word_class("people/kin")
ROLES = word_class("people/roles")
PEOPLE = ACQUAINTANCES | KIN | ROLES
ANIMALS = word_class("people/animals")
SEVERAL = word_class("things/several")
SINGLING = word_class("things/singling")
NOT_CURRENT = word_class("things/not current")
MACHINES = word_class("things/machines")
MAKES = word_class("things/makes")
PORTABLE = word_class("things/portable")
ATTRIBUTES = word_class("things/attributes")
AMOUNTS = word_class("things/amounts")
PROVIDERS = word_class("things/providers")
OCCUPATIONS = word_class("people/occupations")
BREEDS = word_class("people/breeds")
COLOURS = word_class("things/colours")
LANGUAGES = word_class("things/languages")
WEEKDAYS = word_class("calendar/weekdays")
MONTHS = frozenset({"sept", *(name for month in in_order("calendar/months") for name in (month, month[:3]))})
COUNTS = dict(zip(in_order("grammar/numbers"), (*range(1, 20), *range(20, 101, 10), 1000), strict=True))
NUMBERS = frozenset({*COUNTS, "once", "twice"})
PEOPLES = word_class("people/peoples")
LANDS = word_class("things/lands")
NOT_PLACES = word_class("things/not places")
NOT_EMPLOYERS = word_class("things/not employers")
PLACE_OPENERS = word_class("things/place openers")
COURTESY = "(?:please|pls|plz|ok|okay|oh|um|and|also|so|hey|hi|btw|by the way|actually|sorry|thanks|right|tinytalk)"
"""A pattern for what may stand before any request or question, and changes nothing in it."""
CAN_YOU = "(?:can|could|would|will) (?:you|u)"
CHAT_WORDS = word_class("grammar/chat words")
ASIDES = CHAT_WORDS | word_class("grammar/tacked on")
FUNCTION_WORDS = word_class("grammar/function words")
IN_NAMES = word_class("grammar/in names")
STATES = word_class("things/states")
VERBS = word_class("verbs/common")

SPELLINGS = {
    "favorite": "favourite", "fave": "favourite", "fav": "favourite", "color": "colour", "flavor": "flavour",
    "neighbor": "neighbour", "mum": "mother", "mom": "mother", "mummy": "mother", "mommy": "mother", "dad": "father",
    "daddy": "father", "grandma": "grandmother", "granny": "grandmother", "grandpa": "grandfather", "hubby": "husband",
    "grandad": "grandfather", "gp": "doctor", "physician": "doctor", "veterinarian": "vet", "movie": "film",
    "bicycle": "bike", "cellphone": "phone", "smartphone": "phone", "telephone": "phone", "mobile": "phone",
    "bday": "birthday", "birthdate": "birthday", "dob": "birthday", "occupation": "job", "profession": "job",
    "workplace": "employer", "residence": "home", "apartment": "flat",
}  # fmt: skip
PHRASES = {
    "wi fi": "wifi", "e mail": "email", "email address": "email", "time zone": "timezone", "cell phone": "phone",
    "phone phone": "phone", "cell number": "phone number", "last name": "surname", "family name": "surname",
    "birth date": "birthday", "date of birth": "birthday", "place of birth": "birthplace", "home town": "hometown",
    "job title": "job", "home address": "address", "street address": "address", "zip code": "postcode",
    "post code": "postcode", "postal code": "postcode", "blood group": "blood type", "pin code": "pin",
    "pin number": "pin", "user name": "username", "mother tongue": "first language", "home city": "home",
    "native language": "first language", "preferred name": "nickname", "preferred pronouns": "pronouns",
    "text editor": "editor", "code editor": "editor", "operating system": "os", "wedding anniversary": "anniversary",
}  # fmt: skip
