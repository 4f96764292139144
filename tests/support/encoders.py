"""Small encoders whose right results are known."""

import zlib

import numpy as np

from harness import Target


def noise(text, width=16):
    return np.random.default_rng(zlib.crc32(text.encode())).normal(size=width)


def at(text, index):
    return Target.from_words(text.split(), index)


class Function:
    """An encoder from a function of one target."""

    def __init__(self, function, name="function", fingerprint=None):
        self.function, self.name, self.fingerprint = function, name, fingerprint
        self.seen = []

    def encode(self, targets):
        self.seen += targets
        return np.array([self.function(target) for target in targets])


def noisy(name="noisy", fingerprint=None, salt=""):
    return Function(lambda t: noise(f"{salt} {t.start} {t.text}"), name, fingerprint)


def context_blind():
    return Function(lambda target: noise(target.word[:3]), "blind")
