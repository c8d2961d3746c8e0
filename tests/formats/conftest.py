import pytest

from xlabsa.formats import open_corpus


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes under a name, exactly as given."""

    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(saved):
    """Each sentence of a file as (text, [(target, span, category, polarity), ...])."""

    def labelled(name, content, **options):
        return [
            (
                sentence.text,
                [
                    (each.target, each.span and tuple(each.span), each.category, each.polarity)
                    for each in sentence.opinions
                ],
            )
            for review in open_corpus(saved(name, content), **options)
            for sentence in review.sentences
        ]

    return labelled
