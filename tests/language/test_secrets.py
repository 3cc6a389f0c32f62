import pytest

from tinytalk.language.secrets import blanked, holds_secret, secrets_in


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("my wifi password is heronlantern", "heronlantern"),
        ("Password: correct horse battery", "battery"),
        ("my passphrase is salt and pepper", "pepper"),
        ("the password for the nas is Oak-Horn-19, why is it rejected?", "Horn"),
        ("my pin is 4821", "4821"),
        ("my pin is 1987", "1987"),
        ("the cvv is 318", "318"),
        ("my mail login is kim41 / Monsoon2019", "Monsoon"),
        ("the garage door opens with 90417 btw", "90417"),
        ("my locker combo is 14-22-36", "22"),
        ("wifi is bluebadger99", "badger"),
        ("the key safe at mums is 4482", "4482"),
        ("pin 4821 for the blue card", "4821"),
        ("the alarm code's 7719", "7719"),
        ("changed my passphrase to tulip99", "tulip"),
        ("API_KEY=" + "sk-" + "a1" * 12, "a1a1"),
        ("my github token is " + "ghp_" + "x" * 30, "xxxx"),
        ("db is at postgres://app:gannet2@db/prod", "gannet"),
        ("DB_PASSWORD=gannet", "gannet"),
        ('{"user": "kim", "password": "gannet"}', "gannet"),
        ("Otter41! is what I use for a password at work", "Otter"),
        ("moonbeam is my email password", "moonbeam"),
        ("I use moonbeam as the password for everything", "moonbeam"),
        ("4821 is my pin", "4821"),
        ("I log in to Windows11 with Otter41", "Otter"),
        ("the password for Ubuntu24 is Otter41", "Otter"),
        ("I swapped my password for Otter41 last week", "Otter"),
        ("is my Otter41 password strong?", "Otter"),
        ("Otter41 - that's the router pw", "Otter"),
        ("I sign in to the portal with tr@wler", "wler"),
        ("I changed my bank password today. It is now Otter41.", "Otter"),
        ("Here's my password\nOtter41", "Otter"),
        ("Mein Passwort ist Otter41", "Otter"),
        ("put it on 4012 8888 8888 1881 please", "1881"),
        ("4012–8888–8888–1881", "1881"),
        ("4012  8888  8888  1881", "1881"),
        ("my passport number is K7654321", "765"),
        ("the code to get into my flat is 4471", "4471"),
        ("the password I use at work is moonbeam", "moonbeam"),
        ("I set my password to moonbeam", "moonbeam"),
        ("username kim password moonbeam", "moonbeam"),
        ("Authorization: Bearer 0123456789abcdef0123", "abcdef"),
        ("4012888888881881 12/29", "8888"),
        ("amex 3782-822463-10005", "822463"),
        ("my card is 1234 5678 9012 3456", "9012"),
        ("rent goes to DE89 3704 0044 0532 0130 00 every month", "0532"),
        ("gb82west12345698765432", "west"),
        ("31926819 is my account number, sort code 60-16-13", "319"),
        ("site,user,password\nshop.example,kim,moonbeam\nmail.example,kim,gannet", "gannet"),
        ("| site | pwd |\n|---|---|\n| shop | moonbeam |", "moonbeam"),
        ("Site User Password\nshop kim moonbeam", "moonbeam"),
        ("site: shop; Pass: Otter41", "Otter"),
        ("## Passwords\n\n- shop: Otter41\n- mail: Gannet52\n- work: Heron63", "Heron"),
    ],
)
def test_a_secret_is_found_and_blanked(text, value):
    assert holds_secret(text)
    left = blanked(text, secrets_in(text))
    assert value not in left
    assert "[secret]" in left


@pytest.mark.parametrize(
    "text",
    [
        "I use a password manager",
        "I can't log in to Windows11",
        "how do I sign into Office365?",
        "I forgot the password for Ubuntu24",
        "I reset my password and my Pixel8 still won't sync",
        "I use 1Password for my passwords",
        "the login page has been broken since 2024",
        "the login service listens on 8080",
        "my password is too short",
        "my password is [secret], is that strong?",
        "What is my password?",
        "I forgot what is the password",
        "my PIN is four digits",
        "the spare key is under the mat",
        "auth tokens expire after 24h",
        "the secret is plenty of butter",
        "How do I pick a good password?",
        "Should a password be hashed with sha256 or argon2id?",
        'password = request.form["password"]',
        "def check(user: str, password: str) -> bool:",
        "self.password = password",
        "my zip code is 90211 and the error code is 1603",
        "my credit card limit is 5000",
        "I changed my password yesterday",
        "I have a pin in my left ankle",
        "my credit card expires in 2029 and has a £3000 limit",
        "the parcel's number is 4012 8888 8888 1882",
        "my phone number is 0161 496 0000",
        "I need a password\nfor my phone",
    ],
)
def test_talk_about_secrets_is_none(text):
    assert secrets_in(text) == ()


def test_only_the_value_goes_however_it_is_spelt_again():
    secrets = secrets_in("my card is 4012 8888 8888 1881 and my password is Otter41, is that safe?")
    reply = "4012888888881881 (ending 1881) is a Visa. **otter41** is weak, unlike an otter."
    assert blanked(reply, secrets) == "[secret] (ending [secret]) is a Visa. **[secret]** is weak, unlike an otter."
