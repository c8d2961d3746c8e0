"""What a user may choose about training."""

import math
from typing import get_args

from msgspec import Struct

from xlabsa.engines.devices import Device
from xlabsa.errors import InputError

DEFAULT_ENCODER = "sentence-transformers/LaBSE"
DEFAULT_LAYERS = 8


class TrainingSettings(Struct, frozen=True, kw_only=True):
    """`layers` defaults to 8 of the default encoder, and to all of any other.

    `epochs` is an upper limit, and by default follows from the amount of data. `validation` is the
    share of reviews held out. `keep_weights` also stores the encoder as a transformers folder.
    """

    encoder: str | None = None
    layers: int | None = None
    epochs: int | None = None
    learning_rate: float = 6e-5
    validation: float = 0.1
    seed: int = 0
    device: Device = "auto"
    keep_weights: bool = False

    def __post_init__(self) -> None:
        for name, count in (("layers", self.layers), ("epochs", self.epochs)):
            if count is not None and count < 1:
                raise InputError(f"--{name} is {count}. Give a number from 1 up.")
        if not 0 < self.learning_rate < math.inf:
            raise InputError(f"--learning-rate is {self.learning_rate}. Give a number above 0.")
        if not 0 < self.validation < 1:
            raise InputError(f"--validation is {self.validation}. Give a share between 0 and 1.")
        if self.device not in get_args(Device):
            raise InputError(f"--device is {self.device!r}. Choose auto, cpu or cuda.")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"--seed is {self.seed}. Give a number from 0 to 2**63 - 1.")

    @property
    def encoder_name(self) -> str:
        return str(self.encoder or DEFAULT_ENCODER)

    @property
    def layer_count(self) -> int | None:
        return self.layers or (DEFAULT_LAYERS if self.encoder_name == DEFAULT_ENCODER else None)
