import pytest

from tests.household import reader
from tinytalk.language.file_names import file_words
from tinytalk.language.names import mentions
from tinytalk.language.whom import subjects_of
from tinytalk.vault.files.page_file import safe_name


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("my son leo hates peas", [("person", "Leo", "my son")]),
        ("My dog is called Waffle.", [("pet", "Waffle", "my dog")]),
        ("Tom is my husband.", [("person", "Tom", "my husband")]),
        ("Jonah, my lodger, works nights", [("person", "Jonah", "my lodger")]),
        ("Minh, my apprentice as of Monday", [("person", "Minh", "my apprentice")]),
        ("my ex stacey has the kids at weekends", [("person", "Stacey", "my ex")]),
        ("my dentist is Dr Okafor", [("person", "Dr Okafor", "my dentist")]),
        ("my wife is Polish", [("person", "Wife", "my wife")]),
        ("mi hijo Mateo es alérgico al huevo", [("person", "Mateo", "mi hijo")]),
        ("Mein Sohn Lukas spielt Geige", [("person", "Lukas", "mein Sohn")]),
        ("Anna and I are going to Rome in May", [("person", "Anna", ""), ("trip", "Rome trip", "")]),
        ("my dentist is now Dr Chu", [("person", "Dr Chu", "my dentist")]),
        ("my manager is still Priya", [("person", "Priya", "my manager")]),
        ("my new boss is Priya", [("person", "Priya", "my boss")]),
        ("Dr Lund is my GP now", [("person", "Dr Lund", "my GP")]),
        ("our vet is Dr Lindqvist", [("person", "Dr Lindqvist", "my vet")]),
        ("my daughter is Head Girl", [("person", "Daughter", "my daughter")]),
        ("a friend of mine keeps bees", []),
        ("I live in Lisbon", []),
    ],
)
def test_a_subject_has_a_name_and_a_relation(text, found):
    assert [(s.kind, s.title, s.relation) for s in subjects_of(reader().read(text))] == found


@pytest.mark.parametrize(
    "text", ["I play squash with Dev, my wife is a nurse", "i bank with Monzo, my wife has a Kindle"]
)
def test_a_comma_between_two_statements_makes_nobody_a_wife(text):
    assert not any(s.name for s in subjects_of(reader().read(text)) if s.relation)


@pytest.mark.parametrize(
    ("name", "text", "other"),
    [
        ("my mum", "Mother's key is here", "Tom's mum is a vet"),
        ("my sister", "call my sister", "call my sister-in-law"),
        ("my dog", "the dog hates rain", "I sell dog food"),
        ("Mark", "ask Mark", "mark the exams"),
        ("Julie", "julie's birthday", "it is in July"),
        ("Zoë", "Zoe sings", "a zoetrope"),
        ("小明", "小明喜欢足球", "明天下雨"),
    ],
)
def test_a_mention_is_of_that_one(name, text, other):
    assert (mentions(text, name), mentions(other, name)) == (True, False)


@pytest.mark.parametrize(
    ("text", "subject", "words"),
    [
        ("my son Leo is allergic to peanuts", "Leo", "leo-allergic-to-peanuts"),
        ("My dog is called Waffle.", "Waffle", "waffle-dog"),
        ("I do not eat pork", "", "do-not-eat-pork"),
        ("Моя дочь Аня живёт в Казани", "Аня", "аня-живёт-в-казани"),
        ("小明对花生过敏", "小明", "小明-对花生过敏"),
        ("मैं दिल्ली में", "", "मैं-दिल्ली-में"),
        ("../../etc/passwd \0 [[x]]", "", "etc-passwd-x"),
        ("🎉❤️", "", ""),
        ("界" * 500, "", "界" * 20),
    ],
)
def test_a_files_name_is_readable_in_any_script(text, subject, words):
    assert file_words(text, subject) == words


@pytest.mark.parametrize(
    ("name", "safe"), [("../AC/DC", "AC DC"), ("C# [app]", "C app"), ("Con", "Con_"), ("…\0", "…")]
)
def test_a_pages_name_suits_a_file_and_a_link(name, safe):
    assert safe_name(name) == safe
