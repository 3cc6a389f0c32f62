import pytest

from tinytalk.language.secrets import holds_secret


@pytest.mark.parametrize(
    "text",
    [
        "my wifi password is heronlantern",
        "Password: correct horse battery",
        "the password for the nas is Fig-Tuba-19, why is it rejected?",
        "my pin is 4821",
        "my mail login is kim41 / Monsoon2019",
        "the garage door opens with 90417 btw",
        "my locker combo is 14-22-36",
        "wifi is bluebadger99",
        "the key safe at mums is 4482",
        "pin 4821 for the blue card",
        "the alarm code's 7719",
        "changed my passphrase to tulip99",
        "API_KEY=" + "sk-" + "a1" * 12,
        "my github token is " + "ghp_" + "x" * 30,
        "db is at postgres://app:hunter2@db/prod",
    ],
)
def test_a_secret_is_known(text):
    assert holds_secret(text)


@pytest.mark.parametrize(
    "text",
    [
        "I use a password manager",
        "the login page has been broken since 2024",
        "my password is too short",
        "my PIN is four digits",
        "the spare key is under the mat",
        "auth tokens expire after 24h",
        "the secret is plenty of butter",
        "How do I pick a good password?",
        "I have a pin in my left ankle",
    ],
)
def test_talk_about_secrets_is_none(text):
    assert not holds_secret(text)
