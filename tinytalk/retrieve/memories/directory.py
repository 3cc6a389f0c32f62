"""One person's pages by every name, and the memories that are about each."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from tinytalk.domain.memory import Memory, knows_of
from tinytalk.domain.pages import Page, PageKind, Pages
from tinytalk.language.names import has_a_surname, is_also_a_word, is_relation, key_of, mentions, spelt


class Directory:
    def __init__(self, pages: Pages, user: str) -> None:
        self.pages = pages
        self.known = [page for page in pages if knows_of(user, page.owner)]
        self._called: defaultdict[tuple[str, ...], list[Page]] = defaultdict(list)
        self._starting: defaultdict[str, list[tuple[Page, str]]] = defaultdict(list)
        for page in self.known:
            for key, name in _names_of(page).items():
                self._called[key].append(page)
                self._starting[key[0]].append((page, name))

    def called(self, name: str) -> list[Page]:
        """By its file's name or an alias."""
        by_file = [page for page in self.known if "(" in name and page.name.casefold() == name.strip().casefold()]
        return by_file or self._called.get(key_of(name)) or self._owning(name)

    def find(self, name: str) -> list[Page]:
        """Failing those, by part of a name: "Ines" for "Ines Varga", or "my brother" for "my little brother"."""
        part, relation = f" {' '.join(key_of(name))} ", is_relation(name)

        def is_part_of(whole: str) -> bool:
            if relation:
                return is_relation(whole) and spelt(whole).endswith(part) and " 's " not in spelt(whole)
            return not is_relation(whole) and part in spelt(whole)

        return self.called(name) or [page for page in self.known if part.strip() and any(map(is_part_of, page.names))]

    def linked(self, memory: Memory) -> tuple[Page, ...]:
        return self.pages.linked(memory.about, memory.owner)

    def named_in(self, text: str) -> list[tuple[Page, str]]:
        """Each page that a text speaks of, with the name that it uses."""
        said = dict.fromkeys(spelt(text).split())
        candidates = (found for word in said for found in self._starting.get(word, ()))
        named = [(page, name) for page, name in candidates if mentions(text, name, alone=True)]
        return named + [
            (page, word) for word in said if word[-1] == "s" and word in text for page in self._owning(word)
        ]

    def of(self, memory: Memory) -> tuple[list[Page], list[Page]]:
        """The pages that a memory is about, and those that it may be about, since another may have the name."""
        sure, doubtful = list(self.linked(memory)), list[Page]()
        explained = {word for page in sure for key in _names_of(page) for word in key}
        for page, name in self.named_in(memory.text):
            if page not in sure and not explained.issuperset(key_of(name)):
                a_namesake = page.kind is PageKind.PERSON and has_a_surname(memory.text, name)
                (doubtful if a_namesake or len(self.called(name)) != 1 else sure).append(page)
        return sure, [page for page in doubtful if page not in sure]

    def about(self, page: Page, memories: Iterable[Memory]) -> tuple[list[Memory], list[Memory]]:
        """The memories that are about a page, by a link, a name or a tag, and those that may be."""
        sure, doubtful, keys = list[Memory](), list[Memory](), _names_of(page)
        # Nearly every memory fails this one search, which keeps a page quick in a large vault.
        wanted = re.compile("|".join(re.escape(f" {' '.join(key)}") + "s? " for key in keys) or "(?!)").search
        for memory in memories:
            if memory.about and page in self.linked(memory):
                sure.append(memory)
            elif wanted(spelt(memory.text)):
                its_pages, maybe = self.of(memory)
                sure += [memory] * (page in its_pages)
                doubtful += [memory] * (page in maybe)
            elif not memory.about and memory.tags and any(key_of(tag) in keys for tag in memory.tags):
                sure.append(memory)
        return sure, doubtful

    def _owning(self, word: str) -> list[Page]:
        """ "alfies" is "Alfie's", as it is typed on a phone. "marks" is only a word."""
        name = word.removesuffix("s")
        found = self._called.get((name,), []) if name != word and word.islower() else []
        return found if found and not (is_relation(name) or is_also_a_word(name)) else []


@lru_cache(maxsize=4)
def directory(pages: Pages, user: str) -> Directory:
    return Directory(pages, user)


def _names_of(page: Page) -> dict[tuple[str, ...], str]:
    """Of "Lodger" and "my lodger" the alias is kept, since it shows that the word is no name."""
    return {key: name for name in page.names if (key := key_of(name))}
