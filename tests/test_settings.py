import pytest

from tinytalk.errors import TinyTalkError
from tinytalk.settings import config_file, load_settings, store_setting


def configure(text):
    config_file().parent.mkdir(parents=True)
    config_file().write_bytes(text.encode())


def test_a_flag_beats_a_variable_which_beats_the_file(monkeypatch):
    configure('\ufeffuser = "a"\r\nProject = "a"\r\nmax-reply = 9\r\n')
    monkeypatch.setenv("TINYTALK_USER", "b")
    monkeypatch.setenv("TINYTALK_PROJECT", "b")
    settings = load_settings(user="c")
    assert (settings.user, settings.project, settings.max_reply, settings.warnings) == ("c", "b", 9, ())


def test_each_model_can_have_its_own_window_until_a_flag_says_otherwise():
    configure('window = 1000\n[models."smollm2-1.7b"]\nwindow = 2000\n')
    assert [load_settings().window_for(model) for model in ("smollm2-1.7b", "other")] == [2000, 1000]
    assert load_settings(window="3000").window_for("smollm2-1.7b") == 3000


@pytest.mark.parametrize("text", ['user = "a"\nwindow = \n', 'user = "a"\nwindow = -1\n', 'user = "a"\nwindw = 1\n'])
def test_a_fault_in_the_file_is_a_warning_with_its_line(text):
    configure(text)
    [warning] = load_settings().warnings
    assert "config.toml" in warning
    assert "line 2" in warning


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("TINYTALK_WINDOW", "4k")
    with pytest.raises(TinyTalkError, match="TINYTALK_WINDOW is '4k'"):
        load_settings()


def test_storing_a_setting_keeps_the_rest_of_the_file():
    configure("# mine\n[models.a]\nwindow = 5\n")
    store_setting("theme", "light")
    assert config_file().read_text().startswith("# mine\n")
    assert (load_settings().theme, load_settings().window_for("a")) == ("light", 5)
