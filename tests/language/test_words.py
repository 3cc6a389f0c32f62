import pytest

from tinytalk.language.words import content_words, terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The running dogs", "run dog"),
        ("CAFÉ Zoë", "cafe zoe"),
        ("max_retry_count", "maxRetryCount"),
        ("HTTPServer", "http server"),
        ("Noor’s", "Noor"),
    ],
)
def test_spellings_of_the_same_words_give_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


def test_an_unspaced_script_is_searched_by_pairs_of_characters():
    assert terms("备用钥匙") == ["备用", "用钥", "钥匙"]


def test_content_words_keep_their_form_and_order_once_each():
    assert content_words("The dogs saw the other dogs running.") == ["dogs", "saw", "running"]
