"""Failures that a user can act on. Each message names the cause and the way forward."""


class XlabsaError(Exception):
    exit_status = 2


class InputError(XlabsaError):
    """A file or a setting cannot be used."""


class ModelError(XlabsaError):
    """A model cannot be had."""

    exit_status = 3
