import importlib
import json
import os
import shutil
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from kbcurate.errors import InputError, KbcurateError
from kbcurate.models.archive import pack, unpack
from kbcurate.models.encoder import Encoder
from tests.support.published import tiny_encoder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return Encoder.pretrained(tiny_encoder(tmp_path_factory))


@given(words=st.integers(0, 200), length=st.integers(4, 128))
def test_windows_cover_every_piece_and_fit_the_encoder(encoder, words, length):
    text = " ".join(["women"] * words)
    windows = encoder.windows(text, length)
    covered = {span for window in windows for span in window.offsets[1:-1]}
    assert covered == set(encoder.tokenize(text).offsets)
    assert all(len(window.ids) <= min(length, encoder.longest) for window in windows)


def test_batching_keeps_the_order_and_the_vectors(encoder):
    _, inputs = encoder.inputs(["women " * n for n in (40, 1, 17, 3) * 20], 64)
    together = encoder.read(inputs, lambda _, vectors: vectors)
    for ids, vectors in zip(inputs[:4], together, strict=False):
        alone = encoder.model(torch.tensor([ids], device=encoder.device)).last_hidden_state[0]
        assert torch.allclose(vectors, alone, atol=0.05)


def test_offline_nothing_is_downloaded():
    with pytest.raises(InputError, match="KBCURATE_OFFLINE forbids downloads"):
        Encoder.pretrained("invented/no-such-encoder")


def test_an_older_checkpoint_gives_its_tensors_but_never_runs_code(
    encoder, tmp_path, tmp_path_factory
):
    folder = shutil.copytree(tiny_encoder(tmp_path_factory), tmp_path / "pickled")
    (folder / "model.safetensors").unlink()
    torch.save(encoder.model.state_dict(), folder / "pytorch_model.bin")
    assert (Encoder.pretrained(str(folder)).token_vectors == encoder.token_vectors).all()

    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"weight": MakesFolder()}, folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="cannot be loaded"):
        Encoder.pretrained(str(folder))
    assert not (tmp_path / "ran").exists()


def test_a_stored_configuration_cannot_name_code(encoder):
    parts = unpack(encoder.save())
    code = {"auto_map": {"AutoModel": "elsewhere.Model"}, "attn_implementation": "invented/kernel"}
    loaded = Encoder.load(pack(**parts | {"config": parts["config"] | code}))
    assert type(loaded.model) is type(encoder.model)
    assert "elsewhere" not in json.dumps(loaded.model.config.to_dict())
    with pytest.raises(InputError, match="not supported"):
        Encoder.load(pack(**parts | {"config": parts["config"] | {"model_type": "invented"}}))


@pytest.mark.parametrize("part", ["weights", "tokenizer"])
def test_a_damaged_model_is_a_value_error(encoder, part):
    with pytest.raises(ValueError, match="saved"):
        Encoder.load(encoder.save()[:500])
    with pytest.raises(ValueError):
        Encoder.load(pack(**unpack(encoder.save()) | {part: b"damaged"}))


def test_says_how_to_get_the_neural_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "kbcurate.models.encoder")
    with pytest.raises(KbcurateError, match=r"\[neural\]"):
        importlib.import_module("kbcurate.models.encoder")
