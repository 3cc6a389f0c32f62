"""All that the vault is handed of English."""

import hashlib
from functools import cache, lru_cache
from pathlib import Path

from tinytalk.domain.memory import Fact
from tinytalk.domain.when import Bearing, When
from tinytalk.domain.wording import Wording
from tinytalk.language import dates
from tinytalk.language.echo import TellingWords, echo_of
from tinytalk.language.facts.keys import describe_key, normal_key
from tinytalk.language.facts.statements import plain_statement, read_facts, same_value
from tinytalk.language.file_names import file_words
from tinytalk.language.instructions.kinds import is_about_every_reply
from tinytalk.language.intents.reminders import is_task
from tinytalk.language.names import mentions
from tinytalk.language.secrets import holds_secret, secrets_in
from tinytalk.language.words import fold, terms


@cache
def _version() -> str:
    here = Path(__file__).parent
    sources = sorted([*here.rglob("*.py"), *here.glob("lexicon/*.t*")])
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


def _facts_of(text: str, when: When | None) -> tuple[Fact, ...]:
    """What starts later has the facts that will be true then."""
    starts = when is not None and when.bearing is Bearing.START
    return read_facts(dates.as_begun(text) if starts else text)


ENGLISH = Wording(
    version=_version,
    facts_of=_facts_of,
    when_of=dates.read_when,
    needs_its_day=dates.needs_its_day,
    is_about_every_reply=is_about_every_reply,
    is_task=is_task,
    normal_key=normal_key,
    describe_key=describe_key,
    read_moment=dates.read_moment,
    read_expiry=dates.read_expiry,
    read_when=dates.read_field,
    file_words=file_words,
    write_when=dates.write_field,
    mentions=mentions,
    # Every save compares the same pairs again.
    same_value=lru_cache(maxsize=100_000)(same_value),
    plain_statement=plain_statement,
    fold=fold,
    terms=terms,
    holds_secret=holds_secret,
    secrets_in=secrets_in,
    echo_of=echo_of,
    telling_words=TellingWords,
)
