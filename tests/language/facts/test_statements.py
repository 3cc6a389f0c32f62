import pytest

from tinytalk.domain.memory import Fact
from tinytalk.language.facts.keys import describe_key, normal_key
from tinytalk.language.facts.statements import plain_statement, read_facts, same_value


def keyed(text):
    return {fact.key: fact.value for fact in read_facts(text) if fact.key}


SETS = [
    ("My rowing boat is named Heron.", "rowing_boat", "Heron"),
    ("my rowing boat is now called Heron", "rowing_boat", "Heron"),
    ("The name of my rowing boat is Heron", "rowing_boat", "Heron"),
    ("My rowing boat’s name is “Heron”.", "rowing_boat", "Heron"),
    ("my rowing boats name is heron", "rowing_boat", "heron"),
    ("I renamed my rowing boat Heron.", "rowing_boat", "Heron"),
    ("I've renamed my rowing boat to Heron.", "rowing_boat", "Heron"),
    ("My rowing boat is Heron.", "rowing_boat", "Heron"),
    ("My toy rowing boat is named Duck.", "toy_rowing_boat", "Duck"),
    ("My name is Noor.", "name", "Noor"),
    ("my name's noor", "name", "noor"),
    ("my name is will", "name", "will"),
    ("My name is April.", "name", "April"),
    ("I'm Noor.", "name", "Noor"),
    ("I am called Noor", "name", "Noor"),
    ("Actually, my name is Noor, not Nora.", "name", "Noor"),
    ("Call me Noor, please.", "nickname", "Noor"),
    ("My last name is O'Neill.", "surname", "O'Neill"),
    ("I live in Ghent.", "home", "Ghent"),
    ("i live in new york now", "home", "new york"),
    ("I now live in St. Louis.", "home", "St. Louis"),
    ("I live in Portland, Oregon.", "home", "Portland, Oregon"),
    ("I live in Newcastle upon Tyne with my wife.", "home", "Newcastle upon Tyne"),
    ("We've just moved to the Netherlands.", "home", "the Netherlands"),
    ("I moved from Ghent to Turin last month.", "home", "Turin"),
    ("im based in Turin", "home", "Turin"),
    ("My home is in Turin.", "home", "Turin"),
    ("I live in a flat in Turin.", "home", "Turin"),
    ("I have lived in Turin since 2019.", "home", "Turin"),
    ("I used to live in Ghent, but now I live in Turin.", "home", "Turin"),
    ("I live in 東京", "home", "東京"),
    ("I live at 12 Elm Street.", "address", "12 Elm Street"),
    ("I work as a baker.", "job", "baker"),
    ("I'm a software engineer.", "job", "software engineer"),
    ("My occupation is beekeeper.", "job", "beekeeper"),
    ("I work for Acme now.", "employer", "Acme"),
    ("I started a new job at Acme.", "employer", "Acme"),
    ("I'm 34.", "age", "34"),
    ("I just turned 35.", "age", "35"),
    ("My birthday is on 3 May.", "birthday", "3 May"),
    ("My wife's birthday is 9 June.", "wife_birthday", "9 June"),
    ("my wifes birthday is 9 June", "wife_birthday", "9 June"),
    ("My optician is Dr. J. Amari.", "optician", "Dr. J. Amari"),
    ("my optician is dr amari now", "optician", "dr amari"),
    ("My new optician is Amari", "optician", "Amari"),
    ("Dr. Amari is my optician.", "optician", "Dr. Amari"),
    ("My boss is Christian Weber.", "boss", "Christian Weber"),
    ("my boss is anna", "boss", "anna"),
    ("My boss is Adrian.", "boss", "Adrian"),
    ("My best friend is Ines.", "best_friend", "Ines"),
    ("My oldest sister is Ines.", "oldest_sister", "Ines"),
    ("My brother's cat is called Miso.", "brother_cat", "Miso"),
    ("My cat's breed is Siamese.", "cat_breed", "Siamese"),
    ("My dog is a border collie.", "dog_breed", "border collie"),
    ("My dog is 3 years old.", "dog_age", "3 years old"),
    ("My car is a Mazda.", "car", "Mazda"),
    ("I drive a mazda", "car", "mazda"),
    ("My car is red.", "car_colour", "red"),
    ("The color of my car is red.", "car_colour", "red"),
    ("My car is called Herbie.", "car_name", "Herbie"),
    ("My phone is an iPhone 12.", "phone", "iPhone 12"),
    ("My phone number is +44 7700 900123.", "phone_number", "+44 7700 900123"),
    ("My work phone is a Nokia.", "work_phone", "Nokia"),
    ("My favorite color is green.", "favourite_colour", "green"),
    ("Green is my favourite colour.", "favourite_colour", "Green"),
    ("My favourite film is It's a Wonderful Life.", "favourite_film", "It's a Wonderful Life"),
    ("My favourite film is When Harry Met Sally.", "favourite_film", "When Harry Met Sally"),
    ("My favourite book is War and Peace.", "favourite_book", "War and Peace"),
    ("My favourite sport is swimming.", "favourite_sport", "swimming"),
    ("My favourite food is fried rice.", "favourite_food", "fried rice"),
    ("My favourite animal is the otter.", "favourite_animal", "the otter"),
    ("My e-mail address is noor@example.org.", "email", "noor@example.org"),
    ("My blood group is A+", "blood_type", "A+"),
    ("My pronouns are they/them.", "pronouns", "they/them"),
    ("my editor is neovim", "editor", "neovim"),
    ("I use Helix as my editor.", "editor", "Helix"),
    ("The Wi-Fi password is tulip-42", "wifi_password", "tulip-42"),
    ("The password for the wifi is tulip-42", "wifi_password", "tulip-42"),
    ("I changed our wifi password to correct horse", "wifi_password", "correct horse"),
    ("wifi password is tulip-42", "wifi_password", "tulip-42"),
    ("My rent went up to 950.", "rent", "950"),
    ("The staging server is kestrel.", "staging_server", "kestrel"),
    ("The project deadline is now 4 March.", "project_deadline", "4 March"),
    ("My dentist appointment is on Friday.", "dentist_appointment_date", "Friday"),
    ("My passport expires in 2031.", "passport_expiry", "2031"),
    ("My passport is in the top drawer.", "passport_place", "in the top drawer"),
    ("I keep my passport in the safe.", "passport_place", "in the safe"),
    ("Jonas lives in Riga.", "jonas_home", "Riga"),
    ("My brother Jonas moved to Riga.", "jonas_home", "Riga"),
    ("Jonas's phone number is 5550123.", "jonas_phone_number", "5550123"),
    ("My mum lives in Cork.", "mother_home", "Cork"),
    ("My sourdough starter is named Clint.", "sourdough_starter", "Clint"),
    ("My cat's called Miso", "cat", "Miso"),
    ("I call my kayak Betty.", "kayak", "Betty"),
    ("I have a new optician, Dr. Wu.", "optician", "Dr. Wu"),
    ("Moved to Turin.", "home", "Turin"),
    ("my student number is 555", "student_number", "555"),
    ("my password for Netflix is abc123", "netflix_password", "abc123"),
    ("My lucky number is 7.", "lucky_number", "7"),
    ("My houseplant is a Monstera.", "houseplant_kind", "Monstera"),
]


@pytest.mark.parametrize(("text", "key", "value"), SETS)
def test_a_single_valued_relation_gets_its_key_and_value(text, key, value):
    assert keyed(text) == {key: value}


@pytest.mark.parametrize(
    "text",
    [
        "I am allergic to latex.",
        "My allergy is latex.",
        "My hobby is Origami.",
        "My sister is Ana.",
        "My sister's name is Ana.",
        "My son is called Leo.",
        "My son is 5.",
        "My friend lives in Oslo.",
        "My friend's dog is called Rex.",
        "I have a dog named Rex.",
        "My other car is a Fiat.",
        "My old address is 3 Mill Lane.",
        "One of my favourite films is Alien.",
        "My favourite bands are Low and Wire.",
        "My cats are called Salt and Pepper.",
        "I lived in Oslo.",
        "I used to live in Oslo.",
        "I moved to Oslo in 1998.",
        "I moved to Oslo when I was five.",
        "My dentist was Dr. Amari.",
        "I want to live in Oslo.",
        "I'm moving to Oslo.",
        "I wish I lived in Oslo.",
        "If I get the job, I live in Oslo.",
        "I live in Oslo if the job works out.",
        "In my novel, my name is Gandalf.",
        "Tom says my name is Nora and my dog is called Rex.",
        "I don't live in Oslo.",
        "I no longer work at Acme.",
        "My name is not Nora.",
        "My name isn't Nora.",
        "I live in Oslo in the summer.",
        "I also work at Acme.",
        "I work at Acme on Saturdays.",
        "I live in a flat.",
        "I live in fear.",
        "I live in constant pain.",
        "I moved to Linux.",
        "I moved to a standing desk.",
        "I work at night.",
        "I work for 8 hours a day.",
        "I am a vegetarian.",
        "I am Irish.",
        "I'm Canadian.",
        "I am a good teacher.",
        "My car is due for a wash.",
        "My car is a mess.",
        "My car is in the garage.",
        "My dog is afraid of thunder.",
        "My dog is a good boy.",
        "My new dog is called Rex.",
        "My dentist is on holiday.",
        "My dentist is in Leeds.",
        "My dentist is German.",
        "my boss is grumpy",
        "my boss is impossible",
        "My wife is Ana's cousin.",
        "My name is hard to spell.",
        "My name is spelled with two Ls.",
        "My password is too short.",
        "My password is written on the router.",
        "My rent is due on the first.",
        "My job is stressful.",
        "My birthday is coming up.",
        "My favourite mug is broken.",
        "The name is Bond.",
        "The meeting is on Friday.",
        "The garden is lovely.",
        "My friends dog is called Rex.",
        "The party is on Friday.",
        "John admires the volunteer work at Shelter.",
    ],
)
def test_what_can_be_true_beside_another_value_is_in_the_graph_without_a_key(text):
    assert keyed(text) == {}
    assert read_facts(text)


def test_a_question_a_long_note_and_a_contradiction_set_nothing():
    assert keyed("I live in Oslo?") == {}
    assert read_facts("I live in Oslo. " + "It rains a good deal. " * 30) == ()
    assert keyed("I live in Oslo. I live in Rome.") == {}


def test_a_pronoun_means_what_was_just_named_and_sets_no_key():
    assert read_facts("My vet is Dr. Wu. She lives in Oslo.")[1] == Fact("Dr. Wu", "home", "Oslo")
    assert read_facts("She lives in Oslo.") == read_facts("This is my dentist.") == ()


def test_values_are_nodes_of_the_graph():
    assert read_facts("My brother's cat is called Miso.") == (Fact("brother's cat", "name", "Miso", "brother_cat"),)
    assert Fact("me", "brother", "Jonas") in read_facts("My brother Jonas lives in Riga.")
    assert read_facts("I have a dog named Rex.") == (Fact("me", "dog", "Rex"),)
    assert read_facts("I used to live in Oslo.") == (Fact("me", "used to live in", "Oslo"),)


@pytest.mark.parametrize(
    ("written", "key"),
    [
        (" Rowing Boat ", "rowing_boat"),
        ("rowing-boat", "rowing_boat"),
        ("my rowing boat's name", "rowing_boat"),
        ("favorite_color", "favourite_colour"),
        ("Occupation", "job"),
        ("city", "home"),
        ("date of birth", "birthday"),
        ("name", "name"),
        ("住所", "住所"),
    ],
)
def test_a_hand_written_key_matches_a_derived_one(written, key):
    assert normal_key(written) == key


@pytest.mark.parametrize("key", sorted({key for _, key, _ in SETS}))
def test_a_derived_key_survives_being_written_down_or_described(key):
    assert normal_key(key) == normal_key(describe_key(key)) == key


def test_sameness_ignores_case_spacing_and_end_punctuation_only():
    assert plain_statement("I keep  Goats.") == plain_statement("i keep goats")
    assert plain_statement("I’m Zoë!") == plain_statement("I'm Zoe\u0308")
    assert plain_statement("I keep goats.") != plain_statement("I keep a goat.")
    assert same_value("Dr. Amari", "dr amari")
    assert same_value("the Netherlands", "Netherlands")
    assert same_value("34", "34 years old")
    assert not same_value("1.5", "15")
    assert not same_value("C", "C++")
    assert not same_value("A positive", "positive")


@pytest.mark.parametrize(
    "text",
    [
        "My rent is extortionate.",
        "My salary is paid monthly.",
        "My phone number is ex-directory.",
        "My PIN is four digits.",
        "My password is case sensitive.",
        "My email is Gmail.",
        "My birthday is on Friday.",
        "My name is Sanskrit for beloved.",
        "My wife is left-handed.",
        "My doctor is female.",
        "My gym is 24/7.",
        "I work at the kitchen table.",
        "I work by candlelight.",
        "I work at dawn.",
        "I moved to oat milk.",
        "I moved to Room 4.",
        "I live in rented accommodation.",
        "I'm Type 1.",
        "I'm Coeliac.",
        "I'm a hobby programmer.",
    ],
)
def test_a_description_or_an_idiom_cannot_retire_the_real_value(text):
    assert keyed(text) == {}


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("My rent is nine hundred.", "rent"),
        ("My favourite font weight is bold.", "favourite_font_weight"),
        ("I am employed by Acme.", "employer"),
        ("I work at the quarry.", "employer"),
        ("I moved to new york.", "home"),
        ("i moved to palo alto", "home"),
        ("My doctor is anna-lena", "doctor"),
    ],
)
def test_a_real_value_that_resembles_a_description_keeps_its_key(text, key):
    assert set(keyed(text)) == {key}
