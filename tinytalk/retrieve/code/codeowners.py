"""Who owns each file of a project, by its CODEOWNERS."""

import re
from pathlib import Path

from pathspec import GitIgnoreSpec

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_COMMENT = re.compile(r"(?:^|\s)#")
_SECTION = re.compile(r"\^?\[[^\]]*\](?:\[\d+\])?(?=\s|$)")
_GAP = re.compile(r"(?<!\\)\s+")


class Owners:
    def __init__(self, root: Path) -> None:
        self._rules: list[tuple[str, GitIgnoreSpec, tuple[str, ...]]] = []
        self.faults: list[str] = []
        if file := next((root / place for place in _PLACES if (root / place).is_file()), None):
            try:
                self._read(file)
            except (OSError, UnicodeDecodeError) as error:
                self.faults.append(f"{file} is not read: {error}. Save it as UTF-8 text that you can read.")

    def of(self, path: str) -> tuple[str, ...]:
        """The last rule that matches decides, even when it names nobody."""
        for pattern, spec, owners in reversed(self._rules):
            # Unlike in .gitignore, docs/* does not reach into docs' subfolders.
            if spec.match_file(path) and not (pattern.endswith("/*") and spec.match_file(path.rpartition("/")[0])):
                return owners
        return ()

    def _read(self, file: Path) -> None:
        usual: list[str] = []
        for number, line in enumerate(file.read_text(encoding="utf-8-sig").splitlines(), 1):
            rule = _COMMENT.split(line, maxsplit=1)[0].strip()
            if section := _SECTION.match(rule):
                usual = rule[section.end() :].split()
            elif rule:
                pattern, *owners = _GAP.split(rule)
                try:
                    self._rules.append((pattern, GitIgnoreSpec.from_lines([pattern]), tuple(owners or usual)))
                except ValueError:
                    self.faults.append(f"{file}: line {number}: {pattern!r} is not a pattern, so the line is skipped.")
