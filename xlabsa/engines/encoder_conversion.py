"""Converts a BERT or XLM-R style transformers folder to a CTranslate2 int8 encoder.

This module imports torch, so it runs in a subprocess of the model store.
"""

from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter


class _FirstLayers(TransformersConverter):  # type: ignore[misc]
    def __init__(self, folder: Path, layers: int | None) -> None:
        super().__init__(str(folder))
        self._layers = layers

    def load_model(self, model_class: Any, model_name_or_path: str, **options: Any) -> Any:
        # CTranslate2 returns the last layer alone, so the later ones are never loaded.
        config = options["config"]
        config.num_hidden_layers = self._layers or config.num_hidden_layers
        return super().load_model(model_class, model_name_or_path, **options)


def convert_encoder(source: Path, output: Path, layers: int | None = None) -> None:
    """Writes the first `layers` layers (all by default) of the model in `source` to `output`."""
    _FirstLayers(source, layers).convert(str(output), quantization="int8", force=True)
