"""Training and running an aspect extractor. Only `network` and `fitting` import torch."""
