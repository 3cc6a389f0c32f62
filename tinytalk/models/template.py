"""A model's own chat template. It came with a download, so it runs in Jinja's sandbox."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from typing import NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tinytalk.models.backend import Message, ModelError, Role
from tinytalk.models.thinking import SWITCH, way_to_reply

CHATML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n"
)
# Half of a surrogate pair, which a guarded message never holds.
_HIDDEN_SLASH = "\ud802"
_TRAINING_TAG = re.compile(r"(\{%-?\s*)(end)?generation(\s*-?%\})")


def _raise(message: str) -> NoReturn:
    raise TemplateError(message)


class Template:
    def __init__(self, source: str, *, model: str, bos: str = "", eos: str = "", add_bos: bool = False) -> None:
        self._model, self._opening = model, bos if add_bos else ""
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=source is CHATML,
            extensions=["jinja2.ext.loopcontrols"],
        )
        environment.filters["tojson"] = lambda value, **options: json.dumps(value, **{"ensure_ascii": False, **options})
        environment.globals.update(
            bos_token=bos,
            eos_token=eos,
            add_generation_prompt=True,
            raise_exception=_raise,
            strftime_now=lambda pattern: datetime.now().strftime(pattern),
        )
        try:
            self._template = environment.from_string(
                _TRAINING_TAG.sub(lambda tag: f"{tag[1]}{'endif' if tag[2] else 'if true'}{tag[3]}", source)
            )
        except TemplateError as error:
            raise self._broken(error) from None

        probe = [
            Message(role, f"probe{n}") for n, role in enumerate((Role.SYSTEM, Role.USER, Role.ASSISTANT, Role.USER))
        ]
        self._has_system_role = True
        try:
            self._has_system_role = probe[0].text in self.render(probe)
        except ModelError:
            self._has_system_role = False
        page = self.render(probe)
        if lost := [message.role for message in probe if message.text not in page]:
            raise self._broken(f"it leaves out {lost[0]} messages")

    def render(self, messages: Sequence[Message], *, think: bool = False) -> str:
        """The text that asks for the next reply, with exactly one opening token where the model wants one."""
        turns = [
            {"role": message.role.value, "content": SWITCH.sub(_HIDDEN_SLASH, message.text)} for message in messages
        ]
        if not self._has_system_role and turns and messages[0].role is Role.SYSTEM:
            turns[0]["role"] = Role.USER.value
            if len(turns) > 1 and messages[1].role is Role.USER:
                turns[0]["content"] += "\n\n" + turns.pop(1)["content"]
        try:
            text = self._template.render(messages=turns, enable_thinking=think).replace(_HIDDEN_SLASH, "/")
        except Exception as error:  # A template is a program, and can fail in any way that Python can.
            raise self._broken(error) from None
        # Some templates open the thinking whatever they are told.
        text += "" if think else way_to_reply(text)
        return text if text.startswith(self._opening) else self._opening + text

    def _broken(self, cause: object) -> ModelError:
        return ModelError(f"The chat template in {self._model} cannot be used: {cause}. Try another GGUF of the model.")
