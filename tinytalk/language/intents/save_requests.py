"""Messages that ask for something to be remembered: "Remember that X", "X. Remember that.", "From now on, X"."""

import re
from dataclasses import replace
from itertools import pairwise

from tinytalk.language.clauses import VERB
from tinytalk.language.instructions.kinds import FROM_NOW_ON, REPLIES, is_about_every_reply, is_instruction
from tinytalk.language.intents.save_options import KEEP, PLAIN, POLITE, SaveRequest, read_options, wording
from tinytalk.language.sentences import sentence_spans, sentences, spell_out, straighten

# A longer message is a paste rather than a remark, and only its opening words can ask for a save.
_LONGEST_REMARK = 2000

_OPENER = wording(rf"[,:\s]*+{POLITE}(?:(?P<secretly>privately|secretly) )?{KEEP}")
_POINTER = wording(
    r" (?:this(?: fact| one)?|these(?: things| facts)?(?=:)|the following|that|it|something)"
    r"(?=\s*+(?:[^\w\s'\"]|\Z)| (?:privately|secretly|confidentially"
    r"|(?:in|as) (?:a )?(?:private|secret|confidence)|between|for|until|till|too|please|about me|but|and"
    r"|only|just|when \w+ing|i|my|we|our|the)\b|\s*?\n)"
)
_SEPARATOR = re.compile(r"[ \t]*+(?:(?P<firm>:|\r?\n|[-–]++(?=\s)|—)|[,.!;]++(?=\s))\s*+")
_THAT = wording(r",? that\b(?!')[,:]?\s*+")
_CLOSER = wording(rf"(?:\A|[,;]\s|\s[-–—]\s){POLITE}{KEEP}(?: (?:this|that|it)\b)?")
# After "remember that", these give a reason or an occasion, and so "that" is what came before.
_WHY = wording(
    r",? (?:(?:because|cause|cos|coz|cuz|bc|since|so that|so (?:you|u)|in case|next time|for (?:when|next|later))\b"
    r"|(?:when(?:ever)?|before|if) (?:you|u|\w+ing|i ask)\b[^,]*+\Z)"
)
_THEN_REMEMBER = wording(r"(?<=\w)(?:,? (?:and|but|also)|,) (?=(?:(?:also|please|pls) )*remember (?:that|this)\b)")
_AFTERWORD = wording(
    r"(?:(?<=[.!])\s|,\s|\s\()(?:(?:but|and|please|just|only) ){0,3}(?:(?P<private>privately"
    r"|(?:keep (?:it|this|that)|this is|it'?s) (?:private|secret))|for this project(?: only)?)(?:,? please)?[.!)]*+\Z"
)
_REMINISCING = wording(
    r"(?:when|how|what|who|where|why|which|if|whether|me|us|(?:the )?(?:time|days?) (?:when|we|i|you))\b"
)
_SAYS_SOMETHING = wording(
    rf"\b(?:i|we|im|ive)\b\S* \S|\S (?:{VERB}|\w+n'?t|can|will|must|should|\w{{3,}}(?:ed|s)) \S|'s \S|: \S|\d"
)
# "Note that x is positive. Solve for x." gives a condition of the task, and nothing to keep.
_AN_ASIDE = wording(r"(?<!\ba\s)\bnote\Z|\bin mind\b")
_PERSONAL = re.compile(r"\b(?:i|me|my|we|us|our)\b")
_ERRAND = wording(r"to (?:buy|call|phone|ring|pay|book|renew|water|feed|pick up|collect|cancel|order|bring|remind)\b")
_TURNS_TO_ASK = wording(
    r"(?:,? and|,? so|,|\s[-–—]) (?=(?P<question>(?:what|how|which|where|who|can you|could you) [^?]*+\?\s*+\Z"
    r"|(?:what'?s an?|(?:what|which|how|where)(?: \w+){0,2}? (?:should|do|can|shall) (?:i|we)|any (?:ideas|tips)"
    r"|(?:can|could) (?:you|u) (?:suggest|recommend|give|tell|find|help)) [^.,]*+\Z)"
    r"|(?:tell|give) me |(?:suggest|recommend) (?:an?|some) )"
)

# These read the text as `spell_out` gives it.
_LASTING = re.compile(
    rf"\b{FROM_NOW_ON}\b|(?:^|, |\b(?:please|you|to|should|must|and) )(?:always|never|do not ever) "
    r"|\b(?:do not|not to|never|stop)\b.* (?:again|any more)\b|^(?:please )?(?:whenever|(?:every|each|any) time) "
    rf"|\b(?:(?:every|each) {REPLIES}|your (?:answers|replies|responses))\b"
)
_OBJECTING = re.compile(r"(?:please |can you |could you )*(?:stop|quit|no more) ")
_KEEPS_OFFERING = re.compile(r"(?:suggest|recommend|mention)ing\b")
_NOT_AN_ORDER = re.compile(
    r"(?:please )?(?:check|number|explain|repeat|list|summari[sz]e|show|translate)(?: all| me)? your "
    r"|i (?:\w+ )?(?:like|love) (?:your|these|those|the)\b|never (?:mind|say never|give up)\b"
)
_FLEETING = re.compile(
    r"\b(?:(?:for|in|during) (?:the rest of )?(?:this|our) (?:conversation|chat|session|one|answer|reply|story|game)"
    r"|for now|this time|just this once|for the moment)\b"
)
_NEW_HABIT = re.compile(r"(?:from now on|going forward),? (?:i|we|my|our|the)\b|(?:i|we|my|our)\b.* from now on[.!]*$")
_NAMES_NOTHING = re.compile(
    rf"(?:\b(?:{FROM_NOW_ON}|please|remember|always|never|ever|do|does|doing|not|stop|say|saying|use|using|mention"
    r"|write|answer|reply|respond|make|ask|call|talk|suggest|that|this|it|those|these|them|so|like|way|again|any more"
    r"|me"
    r"|to|you|can|could|the same|mistake|word|thing|one|ok|okay|and|of|all|what i (?:just )?(?:said|told you)|the above"
    r"|just|thanks)\b|[\W_])*+"
)
_POINTS = re.compile(r"\b(?:that|this|it|those|these|them|so|same|said|told|above|again)\b")
_THEN = r"(?:(?:so|and|now|also|but|ok|okay|anyway|then|please|with that in mind|given that),? )*"
_QUESTION = re.compile(
    rf"{_THEN}(?:what|who|where|when|why|how|which|any"
    r"|(?:can|could|would|will|do|does|did|is|are|should|shall|have|may) (?:you|i|we|it|that|this|there|the|my))\b"
)
_TASK = re.compile(
    rf"{_THEN}(?:(?:tell|give|show|help|find) me|suggest|recommend|explain|translate|summari[sz]e|describe"
    r"|solve|calculate|compute|prove|simplify|convert|compare|rewrite|refactor|implement|debug|proofread"
    r"|(?:write|draft|plan|list|name|make|create) (?:me|an?|some|one|two|three|five|my)"
    r"|(?:what|how|who) (?:is|are|do|should|can)|(?:can|could) you)\b"
)


def read_request(text: str) -> SaveRequest | None:
    """What the message asks to have remembered, if it does."""
    request = _opening(text)
    opens = request is not None
    if request is None and len(text) <= _LONGEST_REMARK and "```" not in text and not _OPENER.match(straighten(text)):
        request = _among_sentences(text) or _in_mid_sentence(text)
    if request is None:
        return None
    statement = request.statement.strip()
    if afterword := _AFTERWORD.search(straighten(statement), max(0, len(statement) - 80)):
        statement = statement[: afterword.start()]
        request = replace(request, private=True) if afterword["private"] else replace(request, for_project=True)
    spelt = spell_out(statement[:_LONGEST_REMARK])
    vague = not spelt.strip(".!?:,; ") or bool(_NAMES_NOTHING.fullmatch(spelt) and _POINTS.search(spelt))
    request = replace(request, opens=opens, exact=opens and request.exact)
    return replace(request, statement=statement, vague=vague or request.vague, instruction=is_instruction(statement))


def read_possible_request(text: str) -> str | None:
    """What follows an opening "remember" that `read_request` could not be sure of."""
    opener = _OPENER.match(straighten(text)) if len(text) <= _LONGEST_REMARK else None
    rest = text[opener.end() :].strip() if opener and opener["remember"] else ""
    about_the_task = rest.lower().startswith("to ") or _FLEETING.search(spell_out(rest)) or _REMINISCING.match(rest)
    return rest if " " in rest and "?" not in rest and not about_the_task else None


def _opening(text: str) -> SaveRequest | None:
    """A request that the text opens with, such as "Please remember this until Friday: ..."."""
    straight = straighten(text)
    request, at = read_options(straight, 0)
    if request is None or not (opener := _OPENER.match(straight, at) or _OPENER.match(straight)):
        return None
    pointer = _POINTER.match(straight, opener.end())
    request = replace(request, private=request.private or bool(opener["secretly"]))
    request, at = read_options(straight, (pointer or opener).end(), request)
    if request is None:
        return None
    if not straight[at:].strip(".!? \t\r\n"):
        return None if "?" in straight[at:] and not opener["asks"] else request
    separator = _SEPARATOR.match(straight, at)
    if separator and separator["firm"]:
        return _with_rest(replace(request, exact=True), text[separator.end() :], explicit=True)
    joint = _THAT.match(straight, at) or separator
    request = _with_rest(request, text[joint.end() if joint else at :].strip(), explicit=False)
    return _if_meant(request, opener, introduced=bool(joint or pointer))


def _if_meant(request: SaveRequest, opener: re.Match[str], *, introduced: bool) -> SaveRequest | None:
    """Without a colon, "remember" may be reminiscing, a question, or a nudge about the job in hand."""
    said = straighten(request.statement[:_LONGEST_REMARK])
    spelt = spell_out(said)
    if _FLEETING.search(spelt) or (said.endswith("?") and not opener["asks"]):
        return None
    if request.rest and _AN_ASIDE.search(opener[0]) and not (_PERSONAL.search(spelt) or is_instruction(said)):
        return None
    if said.endswith("?"):
        statement = request.statement.removesuffix("?").removesuffix(" please").removesuffix(" for me").rstrip(",")
        request = replace(request, statement=statement)
    if spelt.startswith("to "):
        lasting = request.until or request.for_project or _LASTING.search(spelt) or is_about_every_reply(said[3:])
        statement = f"{opener['remember'] or 'Remember'} {request.statement}"
        return replace(request, statement=statement) if lasting or _ERRAND.match(said) else None
    return request if is_instruction(said) else _if_it_tells(request, said, introduced, asks=bool(opener["asks"]))


def _if_it_tells(request: SaveRequest, said: str, introduced: bool, *, asks: bool) -> SaveRequest | None:
    spelt = spell_out(said)
    if _REMINISCING.match(said) and not (introduced and "," in said):
        return request if _NAMES_NOTHING.fullmatch(spelt) and "what i" in spelt and not asks else None
    if introduced or _SAYS_SOMETHING.search(said):
        return request
    # "Remember my birthday" asks for a save and gives nothing to save.
    return replace(request, vague=True) if spelt.startswith(("my ", "our ")) and not asks else None


def _with_rest(request: SaveRequest, body: str, *, explicit: bool) -> SaveRequest:
    """Part the statement from the questions and requests that end the message."""
    if len(body) > _LONGEST_REMARK:
        return replace(request, statement=body)
    cut = len(body)
    for (_, before), (start, end) in reversed(list(pairwise(sentence_spans(body)))):
        in_a_list = body[before - 1] == ":" or (explicit and "\n" in body[:before])
        if in_a_list or not _asks(body[start:end], plainly=explicit):
            break
        cut = start
    joint = _TURNS_TO_ASK.search(body) if cut == len(body) and "\n" not in body else None
    head = body[: joint.start()] if joint else ""
    parts = _SAYS_SOMETHING.search(head) and not is_instruction(body) and not explicit
    if joint and (parts or (joint["question"] and (_SAYS_SOMETHING.search(head) or is_instruction(head)))):
        return replace(request, statement=head, rest=body[joint.end() :].strip())
    return replace(request, statement=body[:cut], rest=body[cut:].strip() or None)


def is_a_request(words: str) -> bool:
    """A question or a task, with its question mark or without."""
    return _asks(words) or bool(_QUESTION.match(spell_out(words)))


def _asks(sentence: str, *, plainly: bool = False) -> bool:
    spelt = spell_out(sentence)
    if spelt.endswith("?"):
        return not plainly or bool(_QUESTION.match(spelt))
    return bool(_TASK.match(spelt)) and not _LASTING.search(spelt)


def _among_sentences(text: str) -> SaveRequest | None:
    for start, end in sentence_spans(text):
        before, sentence, after = text[:start].strip(), text[start:end], text[end:].strip()
        # What follows a colon or stands in quotes is material for a task, whatever it says.
        if straighten(before).count('"') % 2 or ":\n" in text[:start].replace("\r", "") or before.endswith(":"):
            return None
        if request := _closing(text[:end], start):
            return replace(request, rest=after or None)
        if before and (request := _opening(text[start:])):
            # After a task, "note that..." and "keep in mind..." belong to the task.
            lasts = re.search(r"remember|memor", sentence, re.I)
        elif request := _standing(sentence):
            request = _with_following(request, text[start:])
            lasts = re.search(rf"{FROM_NOW_ON}|{REPLIES}|again", spell_out(sentence))
        else:
            continue
        asked = any(_asks(earlier) for earlier in sentences(before))
        rest = f"{before if asked else ''} {request.rest or ''}".strip()
        return None if asked and not lasts else replace(request, rest=rest or None, aside="" if asked else before)
    return None


def _in_mid_sentence(text: str) -> SaveRequest | None:
    """ "I live in Hull and remember that I am vegan". Before a past tense, it is the speaker who remembers."""
    straight = straighten(text)
    joint = _THEN_REMEMBER.search(straight)
    before = text[: joint.start()] if joint else ""
    if not joint or re.search(r'[":\n]', straighten(before)) or any(map(is_a_request, sentences(before))):
        return None
    request = _opening(text[joint.end() :])
    if request is None or re.search(r"\b(?:was|were|had|used to)\b", spell_out(request.statement)):
        return None
    return replace(request, aside=before)


def _closing(text: str, last_sentence: int) -> SaveRequest | None:
    """A request that the text ends with, such as "..., so keep that in mind"."""
    sentence = straighten(text[last_sentence:])
    for closer in _CLOSER.finditer(sentence):
        request, at = read_options(sentence, closer.end())
        statement = text[: last_sentence + closer.start()].strip()
        ends = not sentence[at:].strip(".!? " if closer["asks"] else ".! ")
        why = not ends and _WHY.match(sentence, at) and not sentence.endswith("?")
        if request and (ends or why) and statement and not any(_asks(earlier) for earlier in sentences(statement)):
            return replace(request, statement=statement, aside=text[last_sentence + at :].strip(", ") if why else "")
    return None


def _standing(sentence: str) -> SaveRequest | None:
    """An instruction that is meant to outlast this conversation."""
    spelt = spell_out(sentence)
    asks = spelt.endswith("?") and not re.match(r"(?:.{0,20}, )?(?:please )?(?:can|could|would|will) you", spelt)
    request, at = read_options(straighten(sentence), 0)
    if request is None or asks or _FLEETING.search(spelt) or _NOT_AN_ORDER.match(spelt):
        return None
    order = sentence if request == PLAIN else sentence[at:].lstrip(",: ")
    objects = (stop := _OBJECTING.match(spelt)) and (
        is_about_every_reply(order) or _NAMES_NOTHING.fullmatch(spelt) or _KEEPS_OFFERING.match(spelt, stop.end())
    )
    lasting = objects or request.until or request.for_project or _LASTING.search(spell_out(order))
    if not ((lasting and is_instruction(order)) or _NEW_HABIT.match(spelt)):
        return None
    return replace(request, statement=sentence, for_project=request.for_project or " this project" in spelt)


def _with_following(request: SaveRequest, text: str) -> SaveRequest:
    """Further instructions join the first. Whatever comes after them is for the model to answer."""
    end = len(request.statement)
    for start, stop in sentence_spans(text)[1:]:
        sentence = text[start:stop]
        if not (_standing(sentence) or (is_about_every_reply(sentence) and not _asks(sentence))):
            break
        end = stop
    if (joint := _TURNS_TO_ASK.search(text, 0, end)) and joint["question"] and _standing(text[: joint.start()]):
        return replace(request, statement=text[: joint.start()], rest=text[joint.end() :].strip())
    return replace(request, statement=text[:end], rest=text[end:].strip() or None)
