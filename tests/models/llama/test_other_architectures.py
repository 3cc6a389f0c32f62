"""What SmolLM2 cannot show, on a tiny Gemma and a tiny Mamba with random weights."""

from contextlib import closing

import gguf
import numpy as np
import pytest

from tests.models.parts import CHATML, ask, system, user
from tinytalk.models.chat import open_model
from tinytalk.models.llama.context import Context, Portion
from tinytalk.models.llama.reuse import Run
from tinytalk.models.llama.sampler import settings_of
from tinytalk.models.llama.weights import Weights

SLIDING_WINDOW = 16
TOKENS = ["<unk>", "<bos>", "<eos>", "<|channel>", "<channel|>", *(f"<0x{byte:02X}>" for byte in range(256))]


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    file = tmp_path_factory.mktemp("gemma") / "tiny.gguf"
    writer = gguf.GGUFWriter(file, "gemma3")
    sizes = {"context_length": 512, "embedding_length": 32, "block_count": 6, "feed_forward_length": 32}
    attention = {"head_count": 1, "head_count_kv": 1, "key_length": 32, "value_length": 32}
    for name, value in (sizes | {f"attention.{name}": value for name, value in attention.items()}).items():
        writer.add_uint32(f"gemma3.{name}", value)
    writer.add_sliding_window(SLIDING_WINDOW)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_float32("general.sampling.temp", 1.0)
    writer.add_int32("general.sampling.top_k", 64)
    writer.add_string("general.sampling.top_p", "high")
    norms = ("attn", "attn_q", "attn_k", "post_attention", "ffn", "post_ffw")
    matrices = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")
    shapes = {"token_embd": (len(TOKENS), 32), "output_norm": (32,)}
    shapes |= {f"blk.{n}.{name}_norm": (32,) for n in range(6) for name in norms}
    shapes |= {f"blk.{n}.{name}": (32, 32) for n in range(6) for name in matrices}
    finish(writer, {f"{name}.weight": shape for name, shape in shapes.items()})
    return Weights(str(file), vocabulary_only=False)


def finish(writer, shapes):
    writer.add_tokenizer_model("llama")
    writer.add_token_list(TOKENS)
    writer.add_token_types([2, 3, 3, 3, 3, *[6] * 256])
    for name, shape in shapes.items():
        writer.add_tensor(name, np.random.default_rng(0).normal(0, 0.1, shape).astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def test_a_start_that_a_sliding_window_has_dropped_is_not_taken_as_cached(weights):
    context = Context(weights, window=256, slots=1, threads=1, flash_attention=False)
    context.read([Portion(0, range(10, 210), 0)])
    context.keep(0, [Run(0, 150)])
    assert len(context.held[0]) == 150
    for _ in range(6):
        context.keep(0, [Run(0, 30), Run(70, 80)])
        for token in range(10, 50):
            context.read([Portion(0, [token], 0)])
        assert len(context.held[0]) == 150
    context.keep(0, [Run(0, 20)])
    assert context.held == [[]]


def test_the_makers_sampling_settings_are_used_where_they_are_numbers(weights):
    settings = settings_of(weights)
    assert (settings["temp"], settings["top_k"], settings["top_p"]) == (1.0, 64, 0.9)


def test_the_catalogues_settings_come_before_the_files(weights, monkeypatch):
    monkeypatch.setattr(weights, "sampling", {"temp": 0.2})
    assert (settings_of(weights)["temp"], settings_of(weights)["top_k"]) == (0.2, 64)


def test_only_the_control_tokens_that_mark_thinking_are_spelled_out(weights):
    assert [weights.piece(token) for token in (1, 3, 4)] == [b"", b"<|channel>", b"<channel|>"]


def test_a_model_that_cannot_take_a_token_back_reads_only_what_is_certain(tmp_path):
    writer = gguf.GGUFWriter(tmp_path / "tiny.gguf", "mamba")
    sizes = {"context_length": 512, "embedding_length": 32, "block_count": 1, "feed_forward_length": 0}
    sizes |= {"ssm.conv_kernel": 4, "ssm.inner_size": 64, "ssm.state_size": 16, "ssm.time_step_rank": 2}
    for name, value in (sizes | {"attention.head_count": 0}).items():
        writer.add_uint32(f"mamba.{name}", value)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_chat_template(CHATML.replace("<|im_start|>", "<bos>").replace("<|im_end|>\n", "<eos>"))
    writer.add_add_space_prefix(False)
    block = {"attn_norm.weight": (32,), "ssm_in.weight": (128, 32), "ssm_out.weight": (32, 64), "ssm_d": (64,)}
    block |= {"ssm_conv1d.weight": (64, 4), "ssm_conv1d.bias": (64,), "ssm_x.weight": (34, 64), "ssm_a": (64, 16)}
    block |= {"ssm_dt.weight": (64, 2), "ssm_dt.bias": (64,)}
    shapes = {"token_embd.weight": (len(TOKENS), 32), "output_norm.weight": (32,)}
    finish(writer, shapes | {f"blk.0.{name}": shape for name, shape in block.items()})

    soul = system("Patience." * 8)
    with closing(open_model(str(tmp_path / "tiny.gguf"))) as model:
        model.read_start([soul, user("Perhaps")])
        model.read_draft(model.render([soul, user("Goodbye")]), "Goodbye")
        model.held()
        assert ask(model, [soul, user("Hello")]).finished.evaluated_tokens < len(soul.text)
        assert not model.info.continues
