import re

from tinytalk.language import lexicon
from tinytalk.language.instructions.groups import Area


def test_the_classes_in_the_files_are_those_that_the_code_names():
    files = {file.stem: file.read_text(encoding="utf-8") for file in lexicon.FOLDER.glob("*.txt")}
    listed = [f"{file}/{name}" for file, text in files.items() for name in re.findall(r"^\[(.+)\]$", text, re.M)]
    code = "".join(file.read_text(encoding="utf-8") for file in lexicon.FOLDER.parents[1].rglob("*.py"))
    named = {*re.findall(r'(?:word_class|in_order)\("(.+?)"\)', code), *(f"areas/{area}" for area in Area)}

    assert sorted(listed) == sorted(named)
    assert all(map(lexicon.word_class, listed))


def test_a_class_keeps_its_order_and_leaves_out_comments():
    assert lexicon.in_order("grammar/ranks")[:3] == ("first", "second", "third")
