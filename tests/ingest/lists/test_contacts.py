from collections import Counter

import pytest

from tinytalk.errors import TinyTalkError
from tinytalk.ingest.importing import import_file
from tinytalk.ingest.lists.contacts import read_contacts

ANNA = [
    "Anna Berg's birthday is 14 March 1985.",
    "Anna Berg: Vegan, hates calls.",
    "Anna Berg: company Halden; mobile phone 07700 900123; home address 12 Quay Road, Bristol; spouse Bo",
]
CARD = """BEGIN:VCARD
VERSION:3.0
N:Berg;Anna;;;
ORG:Halden;
TEL;type=CELL;type=VOICE;type=pref:07700 900123
ADR;TYPE=HOME:;;12 Quay Road;Bristol;;;
item1.X-ABRELATEDNAMES:Bo
item1.X-ABLabel:_$!<Spouse>!$_
BDAY:19850314
NOTE:Vegan\\, hates\x20
 calls.
PHOTO;ENCODING=b;TYPE=JPEG:AAAA
END:VCARD
"""
GOOGLE = (
    "First Name,Last Name,Organization Name,Birthday,Notes,Labels,Phone 1 - Label,Phone 1 - Value,"
    "Address 1 - Label,Address 1 - Formatted,Address 1 - City,Relation 1 - Label,Relation 1 - Value\n"
    'Anna,Berg,Halden,1985-03-14,"Vegan, hates calls.",* myContacts,* Mobile,07700 900123,'
    'Home,"12 Quay Road\nBristol",Bristol,Spouse,Bo\n'
)
OUTLOOK = (
    "Title;First Name;Last Name;Company;Mobile Phone;Home City;Home Street;Anniversary;Birthday;E-mail 2 Type;Gender;"
    "Notes;Priority;Private;Spouse\n"
    "Ms.;Anna;Berg;Halden;07700 900123;Bristol;12 Quay Road;0/0/00;3/14/1985;SMTP;Unspecified;"
    "Vegan, hates calls.;Normal;False;Bo\n"
)


def read(source, notes=None):
    return sorted(entry.text for entry in read_contacts(source, Counter(), [] if notes is None else notes))


@pytest.mark.parametrize(
    "source",
    [
        CARD,
        CARD.replace("END:VCARD\n", "END:VCARD \n  \n"),
        GOOGLE,
        f"My contacts,,\n\n{GOOGLE}",
        GOOGLE.replace("First", "Given").replace("Last", "Family").replace("- Label", "- Type"),
        OUTLOOK,
        OUTLOOK.replace("3/14/1985", "14.03.1985"),
    ],
)
def test_a_contact_reads_the_same_from_every_address_book(source):
    assert read(source) == ANNA


@pytest.mark.parametrize("birthday", ["BDAY:--0704", "BDAY:--07-04", "BDAY;X-APPLE-OMIT-YEAR=1604:1604-07-04"])
def test_an_old_phones_card_and_a_birthday_with_no_year(birthday):
    name = "N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Ram=C3=ADrez;Luc=\n=C3=ADa;;;"
    card = f"BEGIN:VCARD\nVERSION:2.1\n{name}\nTEL;CELL;PREF:555\n{birthday}\nEND:VCARD\n"
    assert read(card) == ["Lucía Ramírez's birthday is 4 July.", "Lucía Ramírez: mobile phone 555"]


def test_a_date_that_could_be_two_days_is_read_only_if_the_file_shows_its_order():
    table, notes = "Name,Phone,Birthday\nAnna,,3/4/1985\n", []
    assert read(table, notes) == [] and "line 2: the birthday “3/4/1985” was left out" in notes[0]
    assert read(f"{table}Bo,,25/12/1990\n")[0] == "Anna's birthday is 3 April 1985."
    assert read(f"{table}Bo,,12/25/1990\n")[0] == "Anna's birthday is 4 March 1985."


def test_a_card_that_is_cut_short_is_named():
    with pytest.raises(TinyTalkError, match="card 2 is damaged"):
        read(CARD + CARD[:40])


def test_contacts_set_nothing_of_the_persons_own_and_come_in_once(vault, tmp_path):
    (file := tmp_path / "contacts.csv").write_text(
        "Name,Phone,Birthday,Notes,Private\nAnna,555,--03-14,Door code is 4471.,\nMarc,556,,,True\nBo,,,,\n"
    )
    report = import_file(file, vault)
    found = {memory.text: memory for memory in vault.scan().memories.values()}
    assert {text: memory.private for text, memory in found.items()} == {
        "Anna's birthday is 14 March.": False,
        "Anna: Door code is 4471.": True,
        "Anna: phone 555": False,
        "Marc: phone 556": True,
    }
    assert not found["Anna: Door code is 4471."].values and found["Anna's birthday is 14 March."].when.repeat
    assert "1: contacts with no name, or with nothing but a name" in str(report)
    assert import_file(file, vault).listed == ()
