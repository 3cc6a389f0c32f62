"""Requests to remember and to forget in major languages other than English. What follows stays as it was written."""

import re

from tinytalk.language.intents.save_options import SaveRequest

_REMEMBER = (
    r"(?:bitte,? )?(?:merke? dir|vergiss (?:bitte )?nicht|denke? (?:bitte )?da?ran|speichere?)(?: (?:das|dies|bitte))*",
    r"(?:souviens[- ]toi|souvenez[- ]vous|rappelle[- ]toi|retiens|retenez|n['’]oubliez? pas)"
    r"(?: (?:de )?(?:ceci|cela|ça))?",
    r"(?:por favor,? )?(?:recuerd[ae]|acu[eé]rdate|no (?:te )?olvides|memoriza)(?: (?:de|esto|por favor))*",
    r"(?:por favor,? )?(?:lembr[ae](?:-se|-te)?|n[aã]o (?:se |te )?esque[cç]as?)(?: (?:de|disso|disto))*",
    r"(?:ricorda(?:ti)?|non dimenticare)(?: questo)?",
    r"(?:onthoud?|vergeet niet)(?: dit)?|kom ihåg|husk|zapami[eę]taj|pami[eę]taj|unutma|hatırla|ingat(?:lah)?|hãy nhớ",
    r"(?:пожалуйста,? )?(?:запомни(?:те)?|не забудь(?:те)?|запам['’]ятай(?:те)?)(?:,? (?:это|пожалуйста|це))*",
    r"تذكّ?ر|याद (?:रखो|रखना|रखें|रखिए)|기억해(?: ?줘| ?주세요)?|覚えて(?:おいて)?(?:ください)?",
)
_THAT = r"dass|que|qu['’]|che|dat|att|at|że|что|що|bahwa|rằng|أنني|أني|أن|कि"
_OPENS = re.compile(
    rf"\s*(?:(?:{'|'.join(_REMEMBER)})(?:\s*[:：,，、]\s*(?:(?:{_THAT})(?:\s+|(?<=['’])))?|\s+(?:{_THAT})(?:\s+|(?<=['’])))"
    r"|(?:请|請)?(?:记住|記住)[:：,，]?\s*)(?P<statement>.+)",
    re.I | re.S,
)
_FORGETS = re.compile(
    r"(?:(?:vergiss|oubliez?|olvid[ae]|olv[ií]date de|esque[cç][ae]|dimentica|vergeet|glöm|zapomnij"
    r"|забудь(?:те)?|انسى?)"
    rf",?\s+(?:{_THAT})(?:\s+|(?<=['’]))|(?:请|請)?(?:忘记|忘記|忘掉))(?P<words>.{{1,400}})",
    re.I,
)
_CLOSES = re.compile(
    r"(?P<statement>.{2,400}?)(?:ことを|と|を|[。、.,] ?)"
    r"(?:覚えて(?:おいて)?(?:ください)?|기억해(?: ?줘| ?주세요)?)[。.!]?",
    re.S,
)


def read_foreign_forget(text: str) -> str | None:
    found = _FORGETS.fullmatch(text.strip())
    return found["words"].rstrip(".!。") if found else None


def read_foreign_request(text: str) -> SaveRequest | None:
    found = _OPENS.fullmatch(text) or _CLOSES.fullmatch(text)
    asks = text.rstrip().endswith(("?", "？", "؟", "吗"))
    return SaveRequest(found["statement"].strip(), opens=True) if found and not asks else None
