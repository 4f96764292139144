"""A sentence-transformers model, which gives every word its whole sentence's embedding."""

from collections.abc import Sequence

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from harness import HarnessError, LoadContext, Target, Vectors
from harness_plugins.engine.checkpoint_json import read_json
from harness_plugins.engine.encoder import require_within_limit
from harness_plugins.engine.precision import true_float32
from harness_plugins.engine.pretrained import load_network, load_tokenizer, quiet_loading


class GistEncoder:
    def __init__(self, context: LoadContext, trust_remote_code: bool) -> None:
        listing = context.folder / "modules.json"
        modules = read_json(listing, list) if listing.is_file() else []
        foreign = [m["type"] for m in modules if not m["type"].startswith("sentence_transformers.")]
        if foreign and not trust_remote_code:
            raise HarnessError(f"the checkpoint runs {foreign[0]}: pass --trust-remote-code.")
        self._truncates = not modules or modules[0]["type"].endswith(".Transformer")
        if self._truncates:
            # sentence-transformers would fill a missing weight or vocabulary in silence.
            folder = context.folder / (modules[0]["path"] if modules else "")
            load_network(folder, trust_remote_code)
            load_tokenizer(folder, trust_remote_code)
        with quiet_loading():
            self._model = SentenceTransformer(
                str(context.folder),
                device=context.device,
                trust_remote_code=trust_remote_code,
                model_kwargs={"dtype": torch.float32},
            )
        self._device = context.device
        self.million_parameters = sum(p.numel() for p in self._model.parameters()) / 1e6

    def encode(self, targets: Sequence[Target]) -> Vectors:
        model, texts = self._model, list(dict.fromkeys(target.text for target in targets))
        numbers = {text: number for number, text in enumerate(texts)}
        if self._truncates:
            prompt = model.prompts.get(model.default_prompt_name or "") or ""
            encoded = model.tokenizer([prompt + text for text in texts], verbose=False)
            for target in targets:
                ids = encoded["input_ids"][numbers[target.text]]
                require_within_limit(target, len(ids), model.max_seq_length)
        with true_float32(self._device):
            vectors = np.asarray(model.encode(texts, batch_size=64, show_progress_bar=False))
        return vectors[[numbers[target.text] for target in targets]]
