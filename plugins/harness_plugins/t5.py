"""T5's encoder alone."""

from harness import Encoder, LoadContext, Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "google-t5/t5-small": (35, 806),
    "google-t5/t5-base": (110, 806),
    "google-t5/t5-large": (335, 806),
}


def load(context: LoadContext) -> Encoder:
    from sentencepiece import SentencePieceProcessor

    from harness_plugins.engine.pretrained import load_pretrained
    from harness_plugins.engine.tokens import by_whole_words

    # The study used SentencePiece itself, which breaks ties (xx|x or x|xx) unlike transformers.
    vocabulary = context.folder / "spiece.model"
    if not vocabulary.is_file():
        return load_pretrained(context)
    pieces = SentencePieceProcessor(model_file=str(vocabulary))
    return load_pretrained(context, tokenize=by_whole_words(pieces.encode, after=[pieces.eos_id()]))


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("t5", _SIZES, load)
