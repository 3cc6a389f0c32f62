"""Messages that ask for something to be remembered, forgotten or searched for."""

import re
from dataclasses import dataclass, replace

from tinytalk.facts.clauses import VERB
from tinytalk.facts.instructions import FROM_NOW_ON, REPLIES, is_about_every_reply, is_instruction
from tinytalk.facts.sentences import sentence_spans, spell_out, straighten

# Only "Remember this: ..." and its like are looked for in a longer message, which is a paste rather than a remark.
_LONGEST_REMARK = 2000


@dataclass(frozen=True)
class SaveRequest:
    statement: str
    """In the person's own words."""
    private: bool = False
    for_project: bool = False
    project: str | None = None
    """Set when the project was named; otherwise `for_project` means the current one."""
    task: str | None = None
    everyone: bool = False
    until: str | None = None
    """The words of the date."""
    rest: str | None = None
    """What the message also asks."""
    vague: bool = False
    """It is empty, or points at something without naming it."""
    instruction: bool = False


@dataclass(frozen=True)
class SearchRequest:
    words: str
    answer: bool
    """An answer from the messages is wanted, rather than a list of them."""


def _pattern(text: str) -> re.Pattern[str]:
    """A space stands for any run of white space."""
    return re.compile(text.replace(" ", r"\s++"), re.I)


_POLITE = (
    r"\s*+(?:(?:please|pls|plz|ok|okay|oh|and|also|hey|hi|so|now|just|btw|by the way|actually|tinytalk|thanks|one more thing"
    r"|(?P<asks>(?:can|could|would|will) (?:you|u))|i(?: want| need| would like|'?d like) you to|you (?:should|must|need to)"
    r"|(?:make|be) sure (?:to|you)|try to|always|(?P<secretly>privately|secretly))[,:!.]? ){0,6}"
)
_THIS = r"(?:this|that|it|the following)"
_KEEP = (
    rf"(?:(?P<remember>remember|rememeber|remeber|rember|memori[sz]e|(?:don'?t|do not|never) (?:ever )?forget)"
    rf"|(?:keep|bear) (?:{_THIS} )?in mind|(?:make|take) (?:a )?note(?: of)?|note (?:to self|down)|note(?= th|:)"
    rf"|(?:write|jot) {_THIS} down|(?:save|store|add|commit) (?:{_THIS} )?(?:to|in|as) (?:your |my |a )?memor(?:y|ies)"
    rf"|(?:save|store)(?= this(?: fact)?(?::| privately| for| until))|for future reference)\b"
)
_OPENER = _pattern(_POLITE + _KEEP)
_POINTER = _pattern(r" (?:this(?: fact| one| too| about me)?|the following|that|it|something)\b(?!')")
_END_OF_OPTION = r"(?=\s*+(?::(?!\d\d)|,\s(?!\d{4})|[\n—]|[.!?]?\s*+\Z)|\s(?:that|-|privately|for|i|my)\s|\sprivately)"
_OPTION = _pattern(
    r"[,\s]*+\(?(?:(?:and|but|only|just) )*(?:(?P<private>privately|in private|as private|secretly|confidentially"
    r"|keep (?:it|this|that) (?:private|secret))"
    r"|(?P<fleeting>(?:for|in|during) (?:the rest of )?(?:this|the|our) (?:current )?(?:conversation|chat|session))"
    r"|(?P<here>(?:for|in) (?:this|the|my|our) (?:current )?project)(?!\s(?!that|only|i\b|my|we|the|until)\w)"
    r"|(?:for|in) (?:the )?project (?P<project>[\w.-]{0,60}\w)|(?:for|in) (?:the|my|our) (?P<named>[\w.-]{1,60}(?: [\w.-]{1,60})?) project"
    r"|(?P<everyone>for (?:everyone|everybody|all users|all of us|the whole (?:family|household|team)))"
    r"|(?:for|when) (?P<task>writing|coding|cooking|planning|tools)(?: tasks)?|for (?P<kind>\w{1,40}) tasks"
    rf"|(?:until|till|til|through) (?P<until>[^\n]{{1,60}}?){_END_OF_OPTION}"
    r"|for (?:the next )?(?P<span>(?:\w{1,12} )?(?:minute|hour|day|week|month|year)s?)|for (?P<day>today|tonight)"
    r"|for (?:me|later|next time|the future|future reference|good)|about me|please|forever|permanently|too|as well"
    r"|from now on)\b(?: only\b)?\)?"
)
_SEPARATOR = re.compile(r"[ \t]*+(?:(?P<firm>:|\r?\n|[-–—]++(?=\s)|—)|[,.!;]++(?=\s|\Z))\s*+")
_THAT = _pattern(r",? that\b(?!')[,:]?\s*+")
_CLOSER = _pattern(rf"(?:\A|[,;]\s|\s[-–—]\s){_POLITE}{_KEEP}(?: (?:this|that|it)\b)?")
_KEEP_PRIVATE = _pattern(
    r"(?:(?<=[.!])\s|,\s|\s\()(?:(?:but|and|please) )*(?:privately|keep (?:it|this|that) (?:private|secret))(?:,? please)?[.!)]*\Z"
)
_REMINISCING = _pattern(
    r"(?:when|how|what|who|where|why|which|if|whether|me|us|(?:the|that) (?:time|days?) (?:when|we|i|you))\b"
)
_SAYS_SOMETHING = _pattern(
    rf"\b(?:i|we|im|ive)\b\S* \S|\S (?:{VERB}|\w+n'?t|can|will|must|should|\w{{3,}}(?:ed|s)) \S|'s \S|: \S"
)
_ERRAND = _pattern(
    r"to (?:buy|call|phone|ring|pay|book|renew|water|feed|pick up|collect|cancel|order|bring|take|remind)\b"
)

# These read the text as `spell_out` gives it.
_LASTING = re.compile(
    rf"\b{FROM_NOW_ON}\b|(?:^|, |\b(?:please|you|to|should|must|and) )(?:always|never|do not ever) "
    r"|\b(?:do not|not to|never|stop)\b.* (?:again|any more)\b|^(?:please )?(?:whenever|every time|each time|any time) "
    rf"|\b(?:all|every|each)(?: of)?(?: your)? {REPLIES}\b|\byour (?:answers|replies|responses)\b"
)
_OBJECTING = re.compile(r"(?:please |can you |could you )*(?:stop|quit|no more) ")
_FLEETING = re.compile(
    r"\b(?:(?:for|in|during) (?:the rest of )?(?:this|our) (?:conversation|chat|session|one|answer|reply|message|story|game)"
    r"|for now|this time|just this once|for the moment|never mind|never say never|never give up)\b"
)
_NEW_HABIT = re.compile(r"(?:from now on|going forward),? (?:i|we|my|our|the)\b|(?:i|we|my|our)\b.* from now on[.!]*$")
_NAMES_NOTHING = re.compile(
    rf"(?:\b(?:{FROM_NOW_ON}|please|remember|always|never|ever|do|does|doing|not|stop|say|saying|use|using|mention|write|answer"
    r"|reply|respond|make|ask|call|talk|that|this|it|those|these|them|so|like|way|again|any more|me|to|you|can|could|the same"
    r"|mistake|word|thing|one|ok|okay|and|of|all|what i (?:just )?(?:said|told you)|above|just|thanks)\b|[\W_])*+"
)
_POINTS = re.compile(r"\b(?:that|this|it|those|these|them|so|same|said|told|above|again)\b")
_QUESTION = re.compile(
    r"(?:(?:so|and|now|also|but|ok|okay|anyway|then|with that in mind|given that),? )*(?:what|who|where|when|why|how|which|any"
    r"|(?:can|could|would|will|do|does|did|is|are|should|shall|have|may) (?:you|i|we|it|that|this|there|the|my))\b"
)
_ASKING = re.compile(
    r"(?:(?:so|and|now|also|ok|okay|please|then),? )*(?:(?:tell|give|show|help|find) me|suggest|recommend|explain|translate"
    r"|summari[sz]e|(?:write|draft|plan|list|name|make|create) (?:me|an?|some|one|two|three|five|my))\b"
)

_FORGET = _pattern(
    rf"{_POLITE}(?:forget|stop remembering|(?:delete|remove|erase) (?:the|my|your) memory)"
    r"(?: (?:that|about|of|(?:what|everything) (?:i (?:said|told you)|you know) about)|:)? (?P<words>[^\n]{1,300})"
)
_NOT_A_MEMORY = re.compile(
    r"(?:it|that|this|everything|all|i (?:said|asked|mentioned)|what i|the (?:above|last|previous|rest)|(?:your|previous|prior) "
    r"|to |me\b)(?:\b|(?<= ))|.*[.,;?!] \w.*\b(?:you|me|just|instead|let us|what|how)\b"
)
_CHATS = (
    r"(?:(?:all )?(?:our|my|the|your) )?(?:(?:old|past|previous|earlier|saved|other|last) )?"
    r"(?:chats|conversations|(?:chat|conversation) (?:history|logs?)|transcripts"
    r"|(?<=[dtsr]\s)(?:chat|conversation))"
)
_WORDS = r"(?P<words>[^\n]{1,500}?)"
_SEARCHES = [
    (_pattern(rf"{_POLITE}{pattern}[.?!]*+\s*+"), answer)
    for pattern, answer in (
        (rf"(?:search|look|check|go|dig)(?: back)?(?: (?:in|through))? {_CHATS}(?: for| about|:) {_WORDS}", False),
        (rf"(?:search for|look for|look up|find) {_WORDS} (?:in|from) {_CHATS}", False),
        (rf"(?:find|show me) (?:the|our|that|my) (?:chat|conversation)s? (?:about|where|in which|on) {_WORDS}", False),
        (rf"(?:search|look|check)(?: (?:in|through))? {_CHATS}(?:,| and tell me| to see) {_WORDS}", True),
        (
            rf"(?:in|from|according to|based on) {_CHATS}[,:]? (?P<words>(?:what|who|when|where|which|how|why|did)\b[^\n]{{1,500}}?)",
            True,
        ),
        (rf"(?P<words>(?:what|who|when|where|which|how|why|did|have)\b[^\n]{{1,500}}?) in {_CHATS}", True),
        (
            r"(?P<words>what did (?:we|i|you) (?:say|decide|discuss|talk|agree|tell)\b[^\n]{0,300} (?:last (?:time|week|month)|yesterday|the other day))",
            True,
        ),
    )
]
_PROMISE = re.compile(
    r"\bi(?: will| shall| am going to)(?: (?:definitely|certainly|always|try to|be sure to|make sure to|do my best to))? "
    r"(?:remember|not forget|never forget|(?:keep|bear) [^.!?]{0,60}in mind|make a note|note (?:that|this|it)|(?:save|store) (?:that|this|it))\b"
    r"|\bi have (?:now )?(?:noted|made a note|memori[sz]ed|updated my (?:memory|notes|records)|(?:saved|stored|recorded) (?:that|this|it|your))\b"
    r"|(?:^|[.!,] )(?:duly )?noted[.!,]|\b(?:saved|added|committed) (?:[\w ]{0,20} )?to (?:my )?memory\b"
)


def read_request(text: str) -> SaveRequest | None:
    """What the message asks to have remembered, if it does."""
    straight = straighten(text)
    if opener := _OPENER.match(straight):
        request = _after_opener(text, straight, opener)
    elif len(text) <= _LONGEST_REMARK and "```" not in text:
        request = _among_sentences(text, straight)
    else:
        request = None
    if request is None:
        return None
    statement = request.statement.strip()
    if private := _KEEP_PRIVATE.search(statement, max(0, len(statement) - 80)):
        request, statement = replace(request, private=True), statement[: private.start()]
    spelt = spell_out(statement[:_LONGEST_REMARK])
    vague = not spelt.strip(".!?:,; ") or bool(_NAMES_NOTHING.fullmatch(spelt) and _POINTS.search(spelt))
    return replace(request, statement=statement, vague=vague or request.vague, instruction=is_instruction(statement))


def read_forget(text: str) -> str | None:
    """The words of the memory in "Forget that I keep bees". "Forget it" names none."""
    found = _FORGET.fullmatch(straighten(text).rstrip())
    if found is None:
        return None
    words = text[found.start("words") : found.end("words")].rstrip(".!? ").removesuffix(" please").rstrip(",")
    # "Forget the sauce" drops a subject; only "that...", "my..." and the like speak of a memory.
    of_memory = re.search(r"\b(?:that|memory|remembering|told|said|know|my|our|i|where)\b|:", found[0], re.I)
    return words if words and of_memory and not _NOT_A_MEMORY.match(spell_out(words)) else None


def read_search(text: str) -> SearchRequest | None:
    """/search or /recall, asked in plain words."""
    for pattern, answer in _SEARCHES if len(text) <= _LONGEST_REMARK else ():
        if found := pattern.fullmatch(straighten(text)):
            return SearchRequest(text[found.start("words") : found.end("words")].strip('"“” '), answer)
    return None


def promises_to_remember(reply: str) -> bool:
    return bool(_PROMISE.search(spell_out(reply)))


def _options(text: str, straight: str, at: int, request: SaveRequest) -> tuple[SaveRequest | None, int]:
    """Read "privately", "until Friday" and the like. None means that it is for this conversation only."""
    for _ in range(8):
        if not (option := _OPTION.match(straight, at)):
            break
        if option["fleeting"]:
            return None, at
        project, span = option["project"] or option["named"], option["span"]
        lasts = span and (f"in {span}" if " " in span else f"in 1 {span}")
        request = replace(
            request,
            private=request.private or bool(option["private"]),
            for_project=request.for_project or bool(option["here"] or project),
            project=project or request.project,
            task=(option["task"] or option["kind"] or "").lower() or request.task,
            everyone=request.everyone or bool(option["everyone"]),
            until=option["until"] or lasts or (option["day"] and "today") or request.until,
        )
        at = option.end()
    return request, at


def _after_opener(text: str, straight: str, opener: re.Match[str]) -> SaveRequest | None:
    plain = SaveRequest("", private=bool(opener["secretly"]))
    pointer = _POINTER.match(straight, opener.end())
    request, at = _options(text, straight, pointer.end() if pointer else opener.end(), plain)
    if request is None:
        return None
    if not straight[at:].strip(".!? \t\r\n"):
        return None if "?" in straight[at:] and not opener["asks"] else request
    separator, that = _SEPARATOR.match(straight, at), _THAT.match(straight, at)
    if separator and separator["firm"]:
        return _with_rest(request, text[separator.end() :], explicit=True)
    if that or separator:
        at = (that or separator or opener).end()
    elif not (
        pointer
        and (
            request != plain
            or pointer[0].strip().lower() in ("that", "this")
            and not _OPTION.match(straight, pointer.end())
        )
    ):
        # In "remember for everyone the door sticks" the options hold; in "remember for years I smoked" they were its words.
        at = at if request != plain else opener.end()
    elif (
        request == plain
        and pointer[0].strip().lower() == "this"
        and not re.match(r"\s+(?:i|my|we|our|the)\b", straight[at : at + 20], re.I)
    ):
        at = opener.end()

    request = _with_rest(request, text[at:].strip(), explicit=False)
    said = straighten(request.statement[:_LONGEST_REMARK])
    if said.endswith("?"):
        if not opener["asks"]:
            return None
        request = replace(request, statement=re.sub(r"(?:,? (?:please|for me))?\?$", "", request.statement))
    if _FLEETING.search(spell_out(said)):
        return None
    if said.lower().startswith("to "):
        lasting = request.until or request.for_project or _ERRAND.match(said) or is_about_every_reply(said[3:])
        if not (lasting or _LASTING.search(spell_out(said))):
            return None
        return replace(request, statement=f"{opener['remember'] or 'Remember'} {request.statement}")
    stated = bool(that or separator or pointer)
    if _REMINISCING.match(said) and not (stated and "," in said) and not is_instruction(said):
        return None
    if stated or _SAYS_SOMETHING.search(said) or is_instruction(said) or re.search(r"\d", said):
        return request
    # "Remember my birthday" asks for a save and gives nothing to save.
    return replace(request, vague=True) if said.lower().startswith(("my ", "our ")) and not opener["asks"] else None


def _with_rest(request: SaveRequest, body: str, *, explicit: bool) -> SaveRequest:
    """Part the statement from the questions and requests that end the message."""
    spans = sentence_spans(body) if len(body) <= _LONGEST_REMARK else []
    cut = len(body)
    for (_, before), (start, end) in reversed(list(zip(spans, spans[1:], strict=False))):
        listed = explicit and "\n" in body[:before] or body[before - 1] == ":"
        if (
            listed
            or not _asks(body[start:end], explicit=explicit)
            or (explicit and _asks(body[:before], explicit=True) and body[before - 1] == "?")
        ):
            break
        cut = start
    if cut == len(body) and spans and body.rstrip().endswith("?"):
        joint = re.search(
            r"(?:,| and| so| [-–—]) (?=(?:so |and )?(?:what|how|which|where|who|can you|could you|tell me) )",
            body,
            re.I,
        )
        if joint and _SAYS_SOMETHING.search(body[: joint.start()]) and not _QUESTION.match(spell_out(body)):
            return replace(request, statement=body[: joint.start()], rest=body[joint.end() :].strip())
    return replace(request, statement=body[:cut], rest=body[cut:].strip() or None)


def _asks(sentence: str, *, explicit: bool) -> bool:
    spelt = spell_out(sentence)
    if spelt.endswith("?"):
        return not explicit or bool(_QUESTION.match(spelt))
    unmarked = _QUESTION.match(spelt) and re.match(
        r"(?:\w+ )?(?:what|how|who) (?:is|are|do|should|can)|c\w+ you", spelt
    )
    return bool(_ASKING.match(spelt) or unmarked) and not _LASTING.search(spelt)


def _among_sentences(text: str, straight: str) -> SaveRequest | None:
    """A request that does not open the message: "X. Remember that.", or a standing instruction."""
    spans = sentence_spans(straight)
    for number, (start, end) in enumerate(spans):
        before, after = text[:start].strip(), text[end:].strip()
        if before.count('"') % 2 or before.endswith(":") or "\n" in before:
            return None
        for closer in _CLOSER.finditer(straight[start:end]):
            request, at = _options(text, straight[:end], start + closer.end(), SaveRequest(""))
            statement = text[: start + closer.start()].strip()
            if straight[at:end].strip(".! " + "?" * bool(closer["asks"])) or not statement or statement.endswith("?"):
                continue
            return request and replace(request, statement=statement, rest=after or None)
        if number and (opener := _OPENER.match(straight[start:])):
            request = _after_opener(text[start:], straight[start:], opener)
            # After a task, "note that..." and "keep in mind..." belong to the task.
            if request and (opener["remember"] or not _has_task(before)):
                return _with_earlier(request, before)
        elif request := _standing(text[start:end]):
            if (
                before
                and _has_task(before)
                and not re.search(rf"{FROM_NOW_ON}|{REPLIES}", spell_out(request.statement))
            ):
                return None
            more = [stop for first, stop in spans[number + 1 :] if _standing(text[first:stop])]
            tail = _with_rest(request, text[start:], explicit=False)
            if tail.rest is None and after and not more and not is_about_every_reply(after) and len(after) > 120:
                tail = replace(request, rest=after)
            whole = tail.statement if len(tail.statement) >= len(text[start:end]) or tail.rest else request.statement
            return _with_earlier(replace(tail, statement=whole), before)
    return None


def _has_task(text: str) -> bool:
    return any(_asks(text[start:end], explicit=False) for start, end in sentence_spans(text))


def _with_earlier(request: SaveRequest, before: str) -> SaveRequest:
    if not _has_task(before):
        return request
    return replace(request, rest=f"{before} {request.rest or ''}".strip())


def _standing(sentence: str) -> SaveRequest | None:
    spelt = spell_out(sentence)
    if _FLEETING.search(spelt) or (
        spelt.endswith("?") and not re.match(r"(?:.{0,20}, )?(?:please )?(?:can|could|would|will) you", spelt)
    ):
        return None
    request, at = _options(sentence, straighten(sentence), 0, SaveRequest(""))
    if request is None:
        return None
    order = sentence[at:].lstrip(",: ") if request != SaveRequest("") else sentence
    objects = _OBJECTING.match(spelt) and (is_about_every_reply(order) or _NAMES_NOTHING.fullmatch(spelt))
    lasting = objects or request.until or request.for_project or _LASTING.search(spell_out(order))
    if (lasting and is_instruction(order)) or _NEW_HABIT.match(spelt):
        if re.search(r"\b(?:this|the) project\b", spelt):
            request = replace(request, for_project=True)
        return replace(request, statement=sentence)
    return None
