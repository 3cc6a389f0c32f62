"""Instructions to the assistant: which replies they bear on."""

import re

from tinytalk.language.instructions.areas import TASKS
from tinytalk.language.instructions.manner import PADDING, read_manner
from tinytalk.language.lexicon import word_class
from tinytalk.language.sentences import sentences, spell_out
from tinytalk.language.vocabulary import FUNCTION_WORDS, STATES, any_of, word_set

_LONGEST = 600

# All patterns here read the text as `spell_out` gives it.
FROM_NOW_ON = (
    r"(?:from (?:now|here|today|this point)(?: on(?:wards?| out)?| forward)|from now|(?:going|moving) forwards?"
    r"|in (?:the )?future|henceforth|next time|by default|at all times)"
)
REPLIES = r"(?:answers?|repl(?:y|ies)|responses?|messages?|explanations?)"
_SPEAKING = word_set(
    "answer reply respond speak talk address greet apologise apologize swear curse ramble lecture hedge"
)
_DOING = _SPEAKING | word_class("verbs/ordering")
_REMARKING = word_class("verbs/remarking")
_NO_VERBS = FUNCTION_WORDS | STATES | _REMARKING
_PERSONAL_ORDER = re.compile(
    r"(?:please )?(?:always|never|do not ever) (?!\w+(?:ed|ing|ly|[^s]s)\b)(?P<verb>[a-z-]+) "
    r"(?:\S+ ){0,3}(?:me|my|your)\b"
)
# These words make an order of whatever follows, with or without a verb, unless it tells of someone else.
_DECREE = re.compile(
    r"(?:(?:please|ok|okay|and|also|so),? )*(?:from (?:now|here) on(?:wards?| out)?|going forwards?|henceforth)[,:]? "
    r"(?!(?:i|we|my|our|the|it|he|she|they|there|this|that|what|who|how|why|when|where|which|is|are|will)\b)"
    r"(?!(?!you |your )(?:\S+ ){1,2}(?:is|are|will|was|has)\b)\w"
)
_ORDER = re.compile(
    rf"(?:(?:please|and|also|but|just|ok|okay|oh|hey|so|kindly|{FROM_NOW_ON}|remember to|do not forget to"
    r"|make sure (?:to|you)"
    r"|(?:can|could|would|will) you|i (?:want|need|would like|would prefer|prefer) (?:it if |that )?you(?: to)?"
    r"|you (?:should|must|are to|need to|will)|always|never|do not|not|ever|only|no longer|try to|try not to"
    r"|(?:when|whenever|if|every time|each time|any time|before|until|for|in|with) [^,]{1,80},"
    r"|(?:when|whenever|every time) [^,]{1,80}?(?= (?:always|never|do not|please|use|give) ))[,:]? )*"
    rf"(?:(?P<verb>{any_of(_DOING)})\b(?! (?:is|are|was|has|of|you|i|we)\b)|(?:stop|quit) (?P<stopped>\w+ing|with)"
    r"|no more|no(?= \w+))"
)
_WISH = re.compile(
    rf"(?:{FROM_NOW_ON},? )?(?:i (?:\w+ ){{0,2}}(?:prefer|like|want|hate|dislike|need) (?:[\w,-]+ ){{0,4}}(?:answers"
    r"|replies|responses)\b"
    rf"|i (?:\w+ ){{0,2}}(?:like|hate|dislike|prefer) (?:it )?when you\b"
    rf"|(?:all |your |every )*{REPLIES} (?:should|must)"
    r"|it (?:\w+ )?(?:annoys|bugs|irritates|bothers|helps)(?: me)? (?:when|if) you\b|i would (?:much )?rather you\b"
    r"|you (?:talk|write|ramble|explain|hedge|apologi[sz]e) (?:\w+ )?too much|(?:just )?get (?:straight )?to the point"
    rf"|your {REPLIES} are (?:\w+ )?too\b|(?:[\w-]+ ){{1,3}}(?:answers|replies|responses)(?: only|,? please| work)\b)"
)
_EVERY_REPLY = re.compile(rf"\b(?:(?:your|every|each|all|any) (?:\w+ )?{REPLIES}|answers|replies|responses)\b")
_MANNER = re.compile(
    r"\b(?:emojis?|emoticons?|bullets?|markdown|headings|dash(?:es)?|exclamation|jargon|slang|spelling|tone|sarcasm"
    r"|disclaimers?"
    r"|caveats?|preambles?|filler|metric|imperial|celsius|fahrenheit|units|kilomet(?:re|er)s|24-hour|brief|concise"
    r"|succinct|terse"
    r"|blunt|direct|polite|formal|informal|casual|friendly|honest|verbose|english|the (?:word|phrase)s?|a question"
    r"|(?:follow-up|clarifying|me) questions"
    r"|sources|call me|address me|refer to me|sentences?|paragraphs?|words|it short|oxford comma|(?:lower"
    r"|upper) ?case|capitals|parenthes[ei]s"
    r"|swear\w*|apolog\w+)\b"
)
# Every memory of a vault is read at the first start, and few need more than this look.
_MAY_BE_MANNER = re.compile(
    r"emo[jt]|smil|bullet|list|markdown|head|bold|asterisk|hash|dash|exclam|colon|apolog|sorry|question|prose|paragraph"
    r"|word|phrase|sentence|say|call|\"|“|celsius|centigrade|fahrenheit|metr|meter|imperial|mile|inch|gram|kilo"
    r"|ounce|°"
    r"|km|kg|else|plain|date|case|capital|24|pm|military|english|spell|contraction",
    re.I,
)
_CONDUCT = re.compile(
    r"\b(?:always|never|not(?: ever)?) (?:guess|flatter|praise|compliment|sugarcoat|morali[sz]e|patroni[sz]e|push back"
    r"|think step|(?:challenge|question|correct|tease) (?:me|my)|admit|invent|make (?:things|anything|stuff) up)\b"
)
_STANDING = re.compile(rf"\b{FROM_NOW_ON}\b|\b(?:not|never)\b.* (?:again|any more)\b|^(?:please )?(?:stop|quit) ")
_ON_A_TOPIC = re.compile(
    r"\b(?:when|whenever|if|time) (?!(?:you )?(?:answer|repl|respond|talk|speak|possible|i may\b|you please"
    r"|i need (?:anything|more)|i am wrong|you (?:can|do not know|are (?:not |un)sure))"
    rf"|i ask (?:you )?(?:a question|something|anything))\w|\b(?:{REPLIES}|questions) (?:about|on|regarding)\b"
)

# No request shows that its answer will hold a date or some steps, so the model has to see these wishes every time.
_A_FORM_FOR_A_KIND_OF_REPLY = re.compile(
    r"(?:please )?(?:when(?:ever)?|(?:any|every|each) ?time|if) (?:you|i ask (?:you )?(?:to|for))\b"
    r"(?!.*\b(?:about|recipes?|e-?mails?|code)\b).*\b(?:format\w*|tables?|numbered|bullet\w*|(?:write|put|show"
    r"|spell) (?:it|them))\b"
)

# A wish about style is a word for the style of a reply, in a clause that wishes. Neither is enough alone.
_STYLE = re.compile(
    rf"{PADDING.pattern}|\b(?:spellings?|tone|sarcasm|slang|swear\w*|(?:24|12)[- ]hour (?:time|clock|format)"
    r"|tl;?dr|analogies|(?:an |concrete )example\b|examples|(?:your|the) (?:working|reasoning)|to be called"
    r"|(?:one|a single) question|(?:it|things|everything) (?:simple|simply|short|brief|plain)"
    r"|(?:short|long|brief|simple|plain|detailed|concise|blunt|honest|direct|straight|wordy|lengthy|thorough)(?:e?r)?"
    r" (?:answers|replies|responses|explanations|sentences|paragraphs|feedback|language|words)"
    r"|numbered steps|(?:no|use|without) tables|answer first"
    r"|repeat(?:ing)? (?:my|the) question|(?:shorter|briefer) is better)"
)
_WISHING = re.compile(
    r"(?:please |just )?(?:i (?:\w+ ){0,2}(?:prefer|like|love|want|hate|dislike|need|find|appreciate|stand)\b"
    r"|(?:no|less|fewer|more|always|never|you (?:can|may)|feel free)\b)"
    r"|.*\b(?:please|always|only|is better|(?:annoy|bore|bug|irritate|help|suit|confuse)s? me)\W*$"
)
_ELSEWHERE = re.compile(
    r"\b(?:in|on|for|from|at|of|about|with|to) (?!(?:me|you|your|all|every|read|follow|be called|always|a time)\b)"
    r"|\bmy (?!answers|replies|question)"
)


def is_instruction(text: str) -> bool:
    """Whether it tells the assistant how to behave, rather than stating a fact."""
    return bool(_orders(text))


def is_about_every_reply(text: str) -> bool:
    """The rule "never use emoji" is; "never suggest recipes with cilantro" bears on some replies only."""
    if len(text) <= _LONGEST and _A_FORM_FOR_A_KIND_OF_REPLY.match(spell_out(text)):
        return True
    if len(text) <= _LONGEST and _MAY_BE_MANNER.search(text) and (manner := read_manner(text)):
        return manner.task is None and not _is_on_a_topic(spell_out(text))
    return any(_bears_on_all(order) for order in _orders(text)) or _wishes_a_style(text)


def task_of_instruction(text: str) -> str | None:
    """The one built-in kind of task that an instruction is about."""
    orders = _orders(text)
    if not orders or is_about_every_reply(text):
        return None
    tasks = {task for order in orders for task in _tasks(order)}
    return "coding" if tasks == {"coding", "writing"} else tasks.pop() if len(tasks) == 1 else None


def _wishes_a_style(text: str) -> bool:
    if len(text) > _LONGEST or not _STYLE.search(text.lower()):
        return False
    clauses = (c for s in sentences(text) for c in re.split(r",? so |[:;,] (?=please |i )", spell_out(s).lstrip("-* ")))
    return any(
        _STYLE.search(clause)
        and (_WISHING.match(clause) or _is_order(clause))
        and not (_is_on_a_topic(clause) or _tasks(clause) or _ELSEWHERE.search(clause) or clause.endswith("?"))
        for clause in clauses
    )


def _orders(text: str) -> list[str]:
    spelt = [spell_out(sentence).lstrip("-* ") for sentence in sentences(text)] if len(text) <= _LONGEST else []
    return [sentence for sentence in spelt if _WISH.match(sentence) or _is_order(sentence)]


def _is_order(sentence: str) -> bool:
    if _DECREE.match(sentence):
        return True
    order = _ORDER.match(sentence)
    if order is None:
        personal = _PERSONAL_ORDER.match(sentence)
        return personal is not None and personal["verb"] not in _NO_VERBS
    # "Book club is on Monday" and "No parking on Sundays" only start like orders.
    if order[0].endswith(("no", "no more")):
        return bool(_MANNER.search(sentence) or _EVERY_REPLY.search(sentence))
    return order.start("verb") > 0 or not re.match(
        r"\S+(?: (?!that|what|if|when)\S+){1,2} (?:is|are|was|has)\b", sentence
    )


def _tasks(order: str) -> list[str]:
    return [task for task, pattern in TASKS.items() if pattern.search(order)]


def _is_on_a_topic(order: str) -> bool:
    return bool(_ON_A_TOPIC.search(order)) and not re.match(r"it? [^,]{0,30} (?:when|if) you\b", order)


def _bears_on_all(order: str) -> bool:
    if _is_on_a_topic(order):
        return False
    if re.search(rf"\b(?:your|every|each|all) {REPLIES}\b", order) and not re.match(
        r"(?:for|in|with) (?!all|your|every)", order
    ):
        return True
    found = _ORDER.match(order)
    verb = (found["verb"] or found["stopped"] or "") if found else ""
    if _tasks(order) or verb.startswith(("suggest", "recommend", "book", "propos")):
        return False
    speaks = verb in _SPEAKING and not re.search(rf"\b{verb} (?:the|to (?!me)|my)", order)
    forbids_words = verb in ("say", "mention", "bring", "tell") and bool(re.search(r"\b(?:never|not)\b", order))
    return bool(
        speaks
        or forbids_words
        or not found
        or _EVERY_REPLY.search(order)
        or _MANNER.search(order)
        or _CONDUCT.search(order)
        or _STANDING.search(order)
    )
