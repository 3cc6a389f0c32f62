from datetime import datetime

import pytest

from tinytalk.language import dates
from tinytalk.language.dates.other_languages import _calendar
from tinytalk.language.languages import NAMES

MONDAY = datetime(2027, 3, 1, 9).astimezone()


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("mañana tengo dentista a las 10:30", "2027-03-02 10:30"),
        ("pasado mañana llega mi hermana", "2027-03-03"),
        ("el jueves por la mañana viene el fontanero", "2027-03-04"),
        ("cena con mi jefa el sábado a las 9 de la noche", "2027-03-06 21:00"),
        ("mi hija se casa el 20 de septiembre", "2027-09-20"),
        ("el viernes 12 de marzo de 2027 firmo la hipoteca", "2027-03-12"),
        ("Am 14. April um 15 Uhr habe ich mit Ute einen Termin", "2027-04-14 15:00"),
        ("Übermorgen kommt der Maler", "2027-03-03"),
        ("die Klausur ist am 19.5.", "2027-05-19"),
        ("Nächste Woche Dienstag habe ich frei", "2027-03-09"),
        ("je pars le 1er mai à 16h30", "2027-05-01 16:30"),
        ("ma soutenance est vendredi à 14h", "2027-03-05 14:00"),
        ("tenho dentista na sexta às 14h", "2027-03-05 14:00"),
        ("a minha prova é no dia 23/08", "2027-08-23"),
        ("в пятницу в 11 у меня прививка", "2027-03-05 11:00"),
        ("22 ноября у нас концерт", "2027-11-22"),
        ("3月6号考科目二", "2027-03-06"),
        ("下周三下午3点去看牙医", "2027-03-10 15:00"),
        ("周三十点开会", "2027-03-03 10:00"),
        ("五月二十一号搬家", "2027-05-21"),
        ("明天去银行", "2027-03-02"),
        ("domani ho il dentista alle 10:30", "2027-03-02 10:30"),
    ],
)
def test_a_common_date_is_read(text, field):
    assert dates.field_for_a_plan(text, MONDAY) == field


@pytest.mark.parametrize(
    "text",
    [
        "del 3 al 20 de octubre estaré fuera",
        "cada martes tengo piscina",
        "el jueves a las 5 y media tengo médico",
        "el 31 de febrero tengo médico",
        "el jueves o el viernes viene mi madre",
        "en dos semanas, el martes, me operan",
        "Ab dem 1. April wohne ich in Kiel",
        "am Freitag um halb 3 kommt der Maler",
        "vendredi en huit je vois le notaire",
        "через неделю в пятницу у меня экзамен",
        "明天下午三点半开会",
        "el jueves a las cinco tengo médico",
        "明年3月15号签证到期",
        "清明我要回老家",
    ],
)
def test_a_date_that_is_read_only_in_part_is_not_read(text):
    assert dates.field_for_a_plan(text, MONDAY) == "none"


@pytest.mark.parametrize("language", NAMES)
def test_the_library_has_the_names_of_every_language(language):
    assert len(set(_calendar(language).months.values())) == 12
