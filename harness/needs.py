"""Gives a model the encoder that it asks for by name."""

from dataclasses import replace
from functools import partial
from typing import cast

from harness.encoders import Encoder
from harness.errors import UsageError
from harness.models import LoadContext, Model
from harness.registry import Offer


def with_encoder(offer: Offer[Model], encoder: Offer[Model]) -> Offer[Model]:
    """One model, which has the encoder's weights and loads the two together."""
    model = offer.item
    if model.weights or encoder.item.protocol is not Encoder:
        raise UsageError(
            f"{model.name} needs {encoder.item.name}. That must be an encoder, and the only one "
            "of the two with weights."
        )
    load = partial(_load, model, encoder.item)
    return Offer(replace(model, load=load, weights=encoder.item.weights), offer.plugin, encoder)


def _load(model: Model, encoder: Model, context: LoadContext) -> object:
    from harness.encoding import SharedEncoder

    shared = SharedEncoder(cast(Encoder, encoder.load(context)))
    return model.load(replace(context, encoder=shared))
