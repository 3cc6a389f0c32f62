"""What the words around a date make of it: behind or ahead, a habit, a taste, or the start of something."""

from tinytalk.language.clauses import between_pauses
from tinytalk.language.dates.names import follows, pattern
from tinytalk.language.lexicon import word_class
from tinytalk.language.negation import has_negation
from tinytalk.language.vocabulary import word_set

ENDED = (
    r"\b(?:used to|no longer|no more|any ?more|stopp(?:ed|ing)|g[ai]v(?:e|en|ing) up|quit(?:ting)?|dropp(?:ed|ing)"
    r"|cancell?ed|(?:done|finished|through) with|had enough of|(?:is|are) over|ha(?:s|ve) (?:ended|finished))\b"
)
ASKS_TO_BE_REMINDED = (
    r"(?:remind (?:me|us)|(?:nudge|ping|prod|bug|nag|poke|alert|notify) me|don'?t let me forget"
    r"|(?:set|add|create|make|give me|send me|i need|i'd like)(?: up)? (?:me )?an? (?:reminder|nudge))"
)
ON_THE_LIST = r"\b(?:to|on|onto) (?:my|our|the) (?:(?:to[-\s]?do|task)s? list|to-?dos?|tasks)\b"
ADDS_A_TASK = r"add an? (?:task|to-?do)\b"
A_LABEL = r"\A(?:reminder|to[-\s]?do)(?: ?:| [-–—](?= ))"
REMIND = rf"(?:{ASKS_TO_BE_REMINDED}|{A_LABEL}|reminder|{ON_THE_LIST}|{ADDS_A_TASK})"
PRESENT_OF = dict(
    pair.partition(":")[::2]
    for pair in word_set(
        """did:do went:go came:come saw:see met:meet took:take gave:give made:make bought:buy sold:sell ate:eat
        drank:drink drove:drive flew:fly ran:run won:win lost:lose left:leave began:begin broke:break fell:fall
        found:find sent:send spent:spend paid:pay spoke:speak wrote:write became:become brought:bring caught:catch
        slept:sleep swam:swim threw:throw woke:wake wore:wear built:build held:hold heard:hear felt:feel forgot:forget
        rang:ring told:tell said:say"""
    )
)

_PAST = {*PRESENT_OF, *word_set("was were wasn't weren't had didn't born been done gone died")}
_NOT_PAST = word_class("verbs/not past")
_ARRANGING = word_class("verbs/arranging")
_BEFORE_A_PARTICIPLE = word_set(
    "is are am be being get gets getting i'm im we're they're it's a an the my our his her their your for to of with"
)
_POINTS_AHEAD = r"for|to|until|till|til|by|before|due(?: on)?|starting|back to|forward to"
_ONLY_NAMES = r"\ban? (?:\w+ ){1,2}(?:called|named)\b"
_TASTE = (
    r"\b(?:prefer(?:s|red)?|hates?|dislikes?|dreads?|likes|loves|(?:i|we|they|really|don'?t|not) (?:like|love)|never"
    r"|password|passcode|username|format(?:ted)?|such as|e\.g|favou?rite (?:\w+ ){1,3}(?:is|are)"
    r"|(?:is|are) (?:my|our|his|her) (?:least )?favou?rite)\b"
)
_HABIT = (
    r"\b(?:usually|always|normally|generally|typically|regularly|days? off (?:is|are)"
    r"|(?:bins?|rubbish|trash|garbage|recycling|pay) ?(?:day|night|go(?:es)? out))\b"
)
_INTENT = (
    r"\b(?:will|won't|gonna|going|due|planning|plan to|hope to|booked|scheduled|expires?|starts?|starting|runs? out"
    r"|ends|off to|wedding|exam|trip|operation|appointment|(?:am|is|are|im)(?: \w+)? \w{2,}ing|remind)\b|'ll\b"
    r"|'(?:m|re|s) \w{2,}ing\b|^\W*\w{2,}ing\b"
)
_STARTS = (
    r"\b(?:(?:i|we|i'?m|i'll|we're|i am|we are) (?:start|starting|begin)\b"
    r"|(?:start|begin)(?:s|n?ing)? (?:at (?!\d)|as\b|work|school|uni|college|nursery|(?:a|my|his|her|the) new\b)"
    r"|(?:move|moves|moving|relocating) (?:house |back |over )?(?:to|in|into|out)\b"
    r"(?! (?:the )?(?:\d+(?:st|nd|rd|th)|\w+day|tomorrow|next))"
    r"|job (?:starts|begins)|mov(?:e|es|ing) house|(?:i|we) join|(?:i'?m|i am) joining"
    r"|retir(?:e|es|ing)\b|first day|switching to|go(?:es|ing) (?:up|down) to [$£€]?\d)"
)
_ONE_OFF = (
    r"\b(?:meeting|match|game|party|film|movie|show|concert|exam|test|gig|race|call|ceremony|service|appointment|appt"
    r"|dinner|lunch|sale|conference|festival|holiday|shift|session|run|remind)\b"
)


def looks_back(text: str, start: int, end: int) -> bool:
    """Whether the date at this place is behind the speaker. The verb nearest before it decides, or else the next."""
    if follows(r"since|(?:date of birth|dob)(?: is|:)?", text, start):
        return True
    if follows(_POINTS_AHEAD, text, start) or pattern(REMIND).search(text):
        return False
    before, after = _tenses(text[:start]), _tenses(text[end:].split(",")[0])
    return before[-1] if before else bool(after) and after[0]


def _tenses(text: str) -> list[bool]:
    """For each verb that shows its tense, whether that is past."""
    words = pattern(r"[a-z']+").findall(pattern(_ONLY_NAMES).sub("", text))
    tenses = []
    for earlier, word, later in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word in _NOT_PAST:
            tenses.append(False)
        elif earlier in _BEFORE_A_PARTICIPLE or word in _ARRANGING or later in _ARRANGING:
            continue
        elif word in ("said", "told", "heard", "forgot") and later not in ("", "on", "me", "him", "her"):
            tenses.append(False)
        elif word in _PAST or word.endswith("ed") or (word == "got" and later in ("back", "home", "here")):
            tenses.append(word != "got" or earlier not in _NOT_PAST)
    return tenses


def has_ended(text: str, start: int, *, yearly: bool) -> bool:
    """Whether the series at this place is denied, given up or behind the speaker."""
    if pattern(REMIND).search(text):
        return False
    lead = between_pauses(text[:start])[-1]
    if pattern(ENDED).search(text, start - len(lead)) or has_negation(lead):
        return True
    goes_on = yearly or pattern(r"\b(?:start|join|sign|beg[au]n|now|been|since|moved|changed|switched)").search(text)
    return not goes_on and looks_back(text, start, start)


def is_a_taste(text: str) -> bool:
    """ "I hate Mondays" names a day, and plans nothing."""
    return bool(pattern(_TASTE).search(text)) and not pattern(REMIND).search(text)


def is_a_habit(text: str) -> bool:
    return bool(pattern(_HABIT).search(text))


def shows_intent(text: str) -> bool:
    """ "We're going to Japan in April" does, and "I get hay fever in May" does not."""
    return bool(pattern(_INTENT).search(text))


def starts_something(text: str, start: int) -> bool:
    """Whether what is said holds from the date at this place onwards."""
    if follows(r"(?:from|as of|as from|starting|beginning|effective)(?: on| in| from)?", text, start):
        return not pattern(REMIND).search(text)
    return bool(pattern(_STARTS).search(text)) and not pattern(_ONE_OFF).search(text)
