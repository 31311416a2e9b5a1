"""The one wrapper round a pretrained transformer: loading, windows, batches and precision."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kbcurate.errors import InputError, needs_extra

with needs_extra("neural"):
    import safetensors.torch
    import torch
    import transformers
    from tokenizers import Encoding, Tokenizer
    from torch import Tensor, nn

from kbcurate.models.archive import pack, unpack
from kbcurate.models.pairs import Span
from kbcurate.remote.http import is_offline

# A saved configuration may come from a shared database, so it can name only these built-in
# architectures, and none of the settings that make transformers fetch code.
ARCHITECTURES = (
    *("albert", "bert", "deberta", "deberta-v2", "distilbert", "electra"),
    *("modernbert", "mpnet", "roberta", "xlm-roberta"),
)
CODE_SETTINGS = ("auto_map", "implementation", "quantization", "kernel")
# Word pieces in a batch. Small batches stay in a CPU's cache; a GPU wants to be kept full.
BATCH_PIECES = {"cpu": 1024, "cuda": 16384, "mps": 4096}


class Window(NamedTuple):
    """A stretch of a text's word pieces, between [CLS] and [SEP]."""

    ids: list[int]
    offsets: list[Span]  # Each piece's characters; empty for the two markers.

    def pieces(self, span: Span) -> list[int]:
        """The positions of the pieces that spell a span of the text, if it lies wholly here."""
        start, end = span
        found = [n for n, (left, right) in enumerate(self.offsets) if left < end and right > start]
        whole = found and self.offsets[found[0]][0] <= start and self.offsets[found[-1]][1] >= end
        return found if whole else []


class Encoder(nn.Module):
    def __init__(self, model: Any, tokenizer: Tokenizer, markers: Sequence[int]) -> None:
        super().__init__()
        self.model = model.to(best_device()).eval()
        self.tokenizer = tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.first, self.separator = markers
        self.width: int = model.config.hidden_size
        # RoBERTa and its kin keep two positions for padding.
        self.longest: int = model.config.max_position_embeddings - 2

    @classmethod
    def pretrained(cls, name: str) -> Self:
        """The encoder in a folder, or of that name on the Hugging Face hub."""
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        safely: dict[str, Any] = {"local_files_only": is_offline(), "trust_remote_code": False}
        try:
            config = _safe_config(transformers.AutoConfig.from_pretrained(name, **safely).to_dict())
            tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, **safely)
            with torch.random.fork_rng():
                torch.manual_seed(0)  # For a layer that the checkpoint lacks.
                # Older models come as pytorch_model.bin, of which only the tensors are read.
                model = transformers.AutoModel.from_pretrained(
                    name, config=config, weights_only=True, dtype=torch.float32, **safely
                )
        except Exception as error:  # The hub, the tokenizers and safetensors each have their own.
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            offline = " KBCURATE_OFFLINE forbids downloads." if is_offline() else ""
            raise InputError(
                f"The encoder {name!r} cannot be loaded: {cause}.{offline} Give --encoder a name "
                "on the Hugging Face hub, or a folder that holds such a model."
            ) from error
        markers = tokenizer.cls_token_id, tokenizer.sep_token_id
        return cls(round_as_saved(model), tokenizer.backend_tokenizer, markers)

    def save(self) -> bytes:
        """Everything needed to run it, so that loading downloads nothing."""
        return pack(
            config=self.model.config.to_dict() | {"_name_or_path": ""},
            tokenizer=self.tokenizer.to_str().encode(),
            markers=[self.first, self.separator],
            weights=save_weights(self.model),
        )

    @classmethod
    def load(cls, saved: bytes) -> Self:
        parts = unpack(saved)
        model = transformers.AutoModel.from_config(  # type: ignore[no-untyped-call]
            _safe_config(parts["config"]), trust_remote_code=False, dtype=torch.float32
        )
        load_weights(model, parts["weights"])
        return cls(model, Tokenizer.from_buffer(parts["tokenizer"]), parts["markers"])

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def token_vectors(self) -> NDArray[np.float32]:
        """The input embeddings: a fixed vector for each word piece, as word2vec has for a word."""
        return np.asarray(self.model.get_input_embeddings().weight.detach().cpu())

    def tokenize(self, text: str) -> Encoding:
        return self.tokenizer.encode(text, add_special_tokens=False)

    def windows(self, text: str, length: int) -> list[Window]:
        """The whole text, in windows of at most `length` pieces that overlap by half."""
        encoding = self.tokenize(text)
        ids, offsets = encoding.ids, encoding.offsets
        room = min(length, self.longest) - 2
        last = max(len(ids) - room, 0)
        return [
            Window(
                [self.first, *ids[start : start + room], self.separator],
                [(0, 0), *offsets[start : start + room], (0, 0)],
            )
            for start in (*range(0, last, room // 2), last)
        ]

    def inputs(self, texts: Sequence[str], length: int) -> tuple[list[int], list[list[int]]]:
        """The windows of all texts: whose each is, and its pieces."""
        windows = [(n, w.ids) for n, text in enumerate(texts) for w in self.windows(text, length)]
        return [n for n, _ in windows], [ids for _, ids in windows]

    def forward(self, batch: Sequence[Sequence[int]]) -> Tensor:
        """A vector for each piece, padded to the longest of the batch. The first is [CLS]."""
        longest = max(map(len, batch))
        padding = self.model.config.pad_token_id or 0
        ids = [[*pieces, *[padding] * (longest - len(pieces))] for pieces in batch]
        mask = torch.arange(longest) < torch.tensor([len(pieces) for pieces in batch])[:, None]
        with self._reduced_precision():
            output = self.model(
                input_ids=torch.tensor(ids, device=self.device),
                attention_mask=mask.to(self.device, torch.long),
            )
        vectors: Tensor = output.last_hidden_state
        return vectors.float()

    def read[Result](
        self, inputs: Sequence[Sequence[int]], head: Callable[[int, Tensor], Result]
    ) -> list[Result]:
        """`head(n, vectors)` for each input, which are encoded in batches of like length."""
        results: dict[int, Result] = {}
        # An outer autocast keeps the converted weights from one batch to the next.
        with torch.no_grad(), self._reduced_precision():
            for batch in _batches_by_length(inputs, BATCH_PIECES.get(self.device.type, 1024)):
                encoded = self([inputs[n] for n in batch])
                with self._reduced_precision(enabled=False):
                    for n, vectors in zip(batch, encoded, strict=True):
                        results[n] = head(n, vectors[: len(inputs[n])])
        return [results[n] for n in range(len(inputs))]

    def _reduced_precision(self, enabled: bool = True) -> AbstractContextManager[object]:
        kind = self.device.type
        return torch.autocast(kind, torch.bfloat16, enabled=enabled and _gains_by_bfloat16(kind))


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def round_as_saved[Network: nn.Module](network: Network) -> Network:
    """Weights are saved in half precision; rounding them now keeps scores the same after."""
    with torch.no_grad():
        for weights in network.parameters():
            weights.copy_(weights.half())
    return network


def save_weights(network: nn.Module) -> bytes:
    weights = {name: w.detach().half().cpu().contiguous() for name, w in network.named_parameters()}
    return safetensors.torch.save(weights)


def load_weights(network: nn.Module, saved: bytes) -> None:
    try:
        network.load_state_dict(network.state_dict() | safetensors.torch.load(saved))
    except (safetensors.SafetensorError, RuntimeError) as error:
        raise ValueError("the saved weights do not fit their network") from error


def _safe_config(settings: dict[str, Any]) -> Any:
    if settings.get("model_type") not in ARCHITECTURES:
        raise InputError(
            f"An encoder of type {settings.get('model_type')!r} is not supported. "
            f"Choose one of these types: {', '.join(ARCHITECTURES)}."
        )
    return transformers.AutoConfig.for_model(
        **{
            name: value
            for name, value in settings.items()
            if not name.startswith("_") and not any(word in name for word in CODE_SETTINGS)
        }
    )


def _gains_by_bfloat16(device_type: str) -> bool:
    """Hardware that has to emulate bfloat16 is several times slower with it."""
    if device_type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device_type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _batches_by_length(inputs: Sequence[Sequence[int]], pieces: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for n in sorted(range(len(inputs)), key=lambda n: len(inputs[n])):
        if batch and (len(batch) + 1) * len(inputs[n]) > pieces:
            yield batch
            batch = []
        batch.append(n)
    if batch:
        yield batch
