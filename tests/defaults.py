"""For reading a file outside any vault."""

from tinytalk.language.english import ENGLISH
from tinytalk.vault.files.defaults import Defaults

SAM, BO = Defaults("sam", ENGLISH), Defaults("bo", ENGLISH)
