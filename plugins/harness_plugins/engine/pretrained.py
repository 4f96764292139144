"""Loads a transformers checkpoint, and refuses one that would give wrong vectors in silence."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.utils import logging

from harness import HarnessError, LoadContext
from harness_plugins.engine.checkpoint_json import read_json
from harness_plugins.engine.encoder import TokenEncoder
from harness_plugins.engine.reader import Reader
from harness_plugins.engine.tokens import Tokenize, by_offsets, by_whole_words
from harness_plugins.engine.transformers_network import TransformersNetwork, has_decoder

# A tokenizer with no limit reports a huge one.
_NO_LIMIT = 10**9


def load_pretrained(
    context: LoadContext,
    *,
    tokenize: Tokenize | None = None,
    trust_remote_code: bool = False,
) -> TokenEncoder:
    network = TransformersNetwork(load_network(context.folder, trust_remote_code), context.device)
    tokenizer = load_tokenizer(context.folder, trust_remote_code)
    return TokenEncoder(
        tokenize or _tokenize_with(tokenizer),
        Reader(network, context.device),
        million_parameters=sum(map(torch.numel, network.model.parameters())) / 1e6,
        limit=_limit(network.model, tokenizer),
    )


def load_network(folder: Path, trust_remote_code: bool) -> Any:
    """The model without its head, in float32, with every weight that it uses."""
    config = read_json(folder / "config.json")
    own_classes = config.get("auto_map", {})
    built_in = all(hasattr(transformers, name) for name in config.get("architectures") or [""])
    if own_classes and not built_in and not trust_remote_code:
        raise HarnessError(
            "the checkpoint needs its own Python code. Read it, and then pass --trust-remote-code."
        )
    auto_classes = ("AutoModel", "AutoModelForMaskedLM", "AutoModelForCausalLM")
    auto = next((n for n in auto_classes if n in own_classes and trust_remote_code), "AutoModel")
    with quiet_loading():
        model, report = getattr(transformers, auto).from_pretrained(
            folder,
            dtype=torch.float32,
            trust_remote_code=trust_remote_code,
            weights_only=True,
            output_loading_info=True,
        )
    # The pooler and the decoder come after the states that are read.
    unused = ("pooler.", "decoder.") if has_decoder(model) else ("pooler.",)
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(unused)):
        more = f" and {len(missing) - 3} more" if len(missing) > 3 else ""
        raise HarnessError(f"the checkpoint lacks the weights {', '.join(missing[:3])}{more}")
    return model


def load_tokenizer(folder: Path, trust_remote_code: bool) -> Any:
    # Told nothing else, AutoTokenizer rebuilds the architecture's usual steps in place of the
    # file's own. That costs BabyBERTa its lower-casing.
    if (folder / "tokenizer.json").is_file() and not (folder / "tokenizer_config.json").is_file():
        return transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    try:
        with quiet_loading():
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, trust_remote_code=trust_remote_code
            )
    except (TypeError, ValueError) as error:
        raise HarnessError(
            "the checkpoint's tokenizer files are missing or unreadable. It needs tokenizer.json, "
            f"or vocab.json with merges.txt, or vocab.txt, or a SentencePiece model ({error})"
        ) from error
    names = sorted(set(tokenizer.vocab_files_names.values()) | {"tokenizer.json"})
    if tokenizer.vocab_files_names and not any((folder / name).is_file() for name in names):
        raise HarnessError(f"the checkpoint has no tokenizer files ({', '.join(names)})")
    return tokenizer


@contextmanager
def quiet_loading() -> Iterator[None]:
    """Hides transformers' report of unused and missing weights, which is acted on instead."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _tokenize_with(tokenizer: Any) -> Tokenize:
    if tokenizer.is_fast:
        return by_offsets(tokenizer)

    def encode(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False, verbose=False))

    wrapped, plain = tokenizer.encode("a"), encode("a")
    start = wrapped.index(plain[0])
    return by_whole_words(encode, wrapped[:start], wrapped[start + len(plain) :])


def _limit(model: Any, tokenizer: Any) -> int | None:
    positions = getattr(model.config.get_text_config(), "max_position_embeddings", None) or 0
    # RoBERTa's kind numbers its positions from just after the padding id.
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    if (padding_id := getattr(table, "padding_idx", None)) is not None:
        positions -= padding_id + 1
    limits = [limit for limit in (positions, tokenizer.model_max_length) if 0 < limit < _NO_LIMIT]
    return int(min(limits)) if limits else None
