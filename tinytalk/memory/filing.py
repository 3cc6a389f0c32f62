"""Giving each new memory its pages and its folder. Pages that are lacking are made, and new names are added to them."""

from collections.abc import Sequence
from dataclasses import replace

from tinytalk.domain.memory import HOUSEHOLD, Draft, Memory, Reach, Source, Status
from tinytalk.domain.pages import Page, PageKind, Pages, name_in
from tinytalk.language import dates
from tinytalk.language.facts.keys import PROFILE_KEYS
from tinytalk.language.facts.statements import read_facts
from tinytalk.language.names import OWN, is_relation, key_of, mentions, spelt
from tinytalk.language.reading import LIKELY, About, Kind, Reader, Reading
from tinytalk.language.secrets import holds_secret
from tinytalk.language.subjects.topics import subject_tags
from tinytalk.language.vocabulary import MACHINES, PROVIDERS
from tinytalk.language.whom import Subject, may_be_one, subjects_of
from tinytalk.retrieve.memories.directory import directory
from tinytalk.vault.files import page_file
from tinytalk.vault.vault import VaultFolder

_LONGEST_READ = 600
"""A longer text is a document, and those that it names are not for that reason in the person's life."""
_MOST_LINKS = 8
_KEYS_OF_THINGS = MACHINES | PROVIDERS | {"home", "employer"}


def is_hidden(memory: Memory | Draft) -> bool:
    """Nothing of it may show in a page, a link or a file's name."""
    return memory.scope.reach is Reach.PRIVATE or holds_secret(memory.text)


class Filing:
    """For one change. `changed` has the pages to write with it."""

    def __init__(self, vault: VaultFolder, reader: Reader) -> None:
        self._vault, self._reader, self._pages = vault, reader, vault.snapshot.pages
        self.changed: dict[str, Page] = {}

    def file(self, draft: Draft, links: tuple[str, ...] | None = None) -> Draft:
        """`links` are those that the person has written, which are kept as they are."""
        if is_hidden(draft) or draft.source is Source.IMPORTED:
            return replace(draft, about=())
        reading, known = self._reader.read(draft.text), self._vault.snapshot.memories
        olds = [known[old] for old in draft.supersedes if old in known]
        pages = self._pages_for(draft, reading) if links is None else list(self._pages.linked(links, draft.owner))
        if not pages and reading.main.leans >= LIKELY:
            pages = list(self._pages.linked(tuple(link for old in olds for link in old.about), draft.owner))
        self._hand_over(olds, pages)
        # A new value goes beside the old one, wherever the person has put that.
        beside = next((folder for old in olds if (folder := old.id.rpartition("/")[0])), "")
        return replace(draft, about=tuple(page.link for page in pages), folder=beside or _folder(draft, reading, pages))

    def _pages_for(self, draft: Draft, reading: Reading) -> list[Page]:
        # Nobody has agreed to a proposal yet, so it only links to what is there.
        makes_pages = draft.status is not Status.PROPOSED and len(draft.text) <= _LONGEST_READ
        subjects = subjects_of(reading) if makes_pages else []
        found = [page for subject in subjects if (page := self._page_for(subject, draft))]
        return self.named_by(replace(draft, about=tuple(page.link for page in found)))

    def named_by(self, draft: Draft) -> list[Page]:
        """The pages that it links to, and the others that it names."""
        said = Memory(id="", path="", text=draft.text, owner=draft.owner, about=draft.about)
        named = directory(self._pages, draft.owner).of(said)[0]
        return [page for page in named if page.owner == draft.owner][:_MOST_LINKS]

    def _page_for(self, subject: Subject, draft: Draft) -> Page | None:
        """None where it could be either of two."""
        found = self._candidates(subject, draft.owner)
        if len(found) > 1 or not page_file.safe_name(subject.title):
            return None
        if found:
            return self._with_names(found[0], subject, draft.text)
        if not subject.relation and (self._is_the_owner(subject.name, draft) or self._is_nobody(subject, draft)):
            return None
        role = key_of(subject.relation)[-1] if subject.name and subject.relation else ""
        page_id = page_file.new_id(subject.title, role, draft.owner, self._pages, self._vault.defaults)
        aliases = (subject.relation,) if _is_theirs(subject.relation) and " " in subject.relation else ()
        return self._keep(Page(id=page_id, owner=draft.owner, kind=subject.kind, aliases=aliases))

    def _is_the_owner(self, name: str, draft: Draft) -> bool:
        own = (m for m in self._vault.snapshot.memories.values() if "name" in m.values and m.owner == draft.owner)
        given = (fact.value for fact in read_facts(draft.text) if fact.key == "name")
        names = (draft.owner, *given, *(memory.values["name"] for memory in own))
        return any(key_of(name) in (key_of(each), key_of(each)[:1]) for each in names)

    def _is_nobody(self, subject: Subject, draft: Draft) -> bool:
        """The vault has it as a car, a firm or a town, or the person has deleted its page."""
        own = [memory for memory in self._vault.snapshot.memories.values() if memory.owner == draft.owner]
        values = [(fact.key or "", fact.value) for fact in read_facts(draft.text)]
        values += [pair for memory in own for pair in memory.values.items()]
        things = (value for key, value in values if key.rpartition("_")[2] in _KEYS_OF_THINGS)
        deleted = any(name_in(link) == subject.title for memory in own for link in memory.about)
        return deleted or any(spelt(thing).endswith(spelt(subject.title)) for thing in things)

    def _candidates(self, subject: Subject, owner: str) -> list[Page]:
        listed = directory(self._pages, owner)

        def find(name: str) -> list[Page]:
            return [page for page in listed.find(name) if page.owner == owner]

        if not subject.name:
            return find(subject.relation)
        if not subject.relation:
            return find(subject.name)
        # "My brother Sam" is not "my boss Sam", but may be the Sam, or the brother, of whom no more was known.
        by_first_name = [page for page in listed.called(subject.name.split()[0]) if page.owner == owner]
        namesakes, kin = find(subject.name) or by_first_name, find(subject.relation)
        same = [page for page in namesakes if any(may_be_one(subject.relation, r) for r in _relations(page))]
        unrelated = [page for page in find(subject.name) if not _relations(page) and page.kind is not PageKind.TRIP]
        return same or unrelated or [page for page in kin if _is_nameless(page)]

    def _with_names(self, page: Page, subject: Subject, text: str) -> Page:
        """One that an earlier memory gave, and the page lacks, was taken out by the person."""
        known = set(map(key_of, page.names))
        said = (subject.name, subject.relation * _is_theirs(subject.relation))
        new = [name for name in said if key_of(name) not in known and mentions(text, name)]
        memories = self._vault.snapshot.memories.values() if new else ()
        earlier = [m for m in memories if m.about and page in self._pages.linked(m.about, m.owner)]
        new = [name for name in new if not any(mentions(memory.text, name) for memory in earlier)]
        return self._keep(replace(page, aliases=(*page.aliases, *new))) if new else page

    def _hand_over(self, replaced: Sequence[Memory], pages: Sequence[Page]) -> None:
        """Once there is a new dentist, the old one is not "my dentist"."""
        taken = {key_of(relation) for page in pages for relation in _relations(page)}
        for old in replaced:
            for former in (page for page in self._pages.linked(old.about, old.owner) if page not in pages):
                kept = tuple(
                    name for name in former.aliases if key_of(name) not in taken or not mentions(old.text, name)
                )
                if kept != former.aliases:
                    self._keep(replace(former, aliases=kept))

    def _keep(self, page: Page) -> Page:
        self.changed[page.id] = page
        self._pages = Pages({**self._pages.by_id, page.id: page}.values())
        return page


def _is_theirs(relation: str) -> bool:
    """ "Her sister" means someone else in the next message."""
    words = spelt(relation).split()
    return len(words) == 1 or not OWN.isdisjoint(words[:1])


def _relations(page: Page) -> list[str]:
    return [name for name in page.names if is_relation(name)]


def _is_nameless(page: Page) -> bool:
    return set(map(key_of, page.names)) == set(map(key_of, _relations(page)))


def _folder(draft: Draft, reading: Reading, pages: Sequence[Page]) -> str:
    keys = {draft.key, *(fact.key for fact in read_facts(draft.text))}
    topic = next((tag for tag in draft.tags if tag in subject_tags()), None)
    if HOUSEHOLD in draft.tags or (not pages and not keys.isdisjoint(PROFILE_KEYS)):
        return "me"
    if pages:
        return (pages[0].kind or PageKind.PERSON).plural
    if reading.main.kind is Kind.WISH:
        return "replies"
    if dates.is_reminder(draft.text) or dates.needs_its_day(draft.text):
        return "plans"
    return topic or ("people" if reading.main.about is About.PERSON else "me")
