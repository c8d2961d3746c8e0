import pytest

from xlabsa.engines.translator import Translator


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Makes a Translator whose conversion stays out of the user's cache."""
    cache = tmp_path_factory.mktemp("cache")

    def make(model, source="tr", target="en", **settings):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("XLABSA_CACHE", str(cache))
            return Translator(source, target, model, **settings)

    return make


@pytest.fixture(scope="session")
def classic(tmp_path_factory):
    from tests.translation.tiny_models import marian

    return marian(tmp_path_factory.mktemp("classic") / "tiny", big=False)


@pytest.fixture(scope="session")
def translator(load, classic):
    return load(classic)
