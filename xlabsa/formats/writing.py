"""Writing a stream of reviews in any format, atomically."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from pkgutil import resolve_name

from msgspec import Struct

from xlabsa.corpus import Review
from xlabsa.errors import InputError
from xlabsa.files import PathLike, atomic_output
from xlabsa.formats.json_records import as_array, is_array
from xlabsa.formats.losses import Batch, Loss, Tally, batches_of
from xlabsa.formats.reading import CorpusFile
from xlabsa.formats.registry import EXTENSIONS, WRITERS, Format, format_by_extension, format_named
from xlabsa.formats.source import Source

_JSON_LINES = (Format.ATE_ABSITA, Format.JSONL, Format.DOCCANO)


class WriteReport(Struct, frozen=True):
    """The counts are of what was handed over; `losses` is what of it the format could not hold.

    `companions` are further files that the format needs, such as Label Studio's labelling config.
    """

    path: Path
    format: Format
    reviews: int
    sentences: int
    opinions: int
    losses: Mapping[str, int]
    companions: tuple[Path, ...] = ()

    @property
    def remarks(self) -> list[str]:
        """Lines for a summary: each loss, and each companion file."""
        lost = (f"{self.format} cannot hold {what}: {n:,}" for what, n in self.losses.items())
        return [*lost, *(f"Also wrote {path}" for path in self.companions)]


def output_format(
    path: PathLike, *, format: str | None = None, like: CorpusFile | None = None
) -> Format:
    """The format that `write_corpus` will use. `like` is the file that the reviews came from."""
    path = Path(path)
    if path.suffix.lower() in (".gz", ".zip", ".bz2", ".xz", ".zst", ".xlsx", ".parquet"):
        raise InputError(f"Cannot write {path}: {path.suffix} files are not supported.")
    asked = format_named(format, WRITERS) if format else format_by_extension(path)
    own = like.format if like and like.format in WRITERS else None
    if own is Format.SEMEVAL_2014 and asked is Format.SEMEVAL_2016 and format in (None, "xml"):
        return own
    is_alike = like and not format and like.path.suffix.lower() == path.suffix.lower()
    if like and is_alike and asked is Format.TEXT and like.format is not asked:
        raise InputError(
            f"{like.path} holds {like.format}, but {path} would be plain text with no labels. "
            f"Add --format {own or Format.JSONL} to keep them, or --format text."
        )
    if asked and (format or path.suffix.lower() != ".json"):
        return asked
    # `.json` and unknown extensions say too little to overrule the input's own format.
    if like and own and path.suffix.lower() in ("", like.path.suffix.lower()):
        return own
    if asked:
        return asked
    raise InputError(
        f"Cannot tell the format of {path}. End its name in {', '.join(EXTENSIONS)}, "
        f"or choose with --format: {', '.join(WRITERS)}."
    )


def _stays_an_array(path: Path, format: Format, like: CorpusFile | None) -> bool:
    """Records that came as one JSON array go to a `.json` file as one."""
    if like is None or format not in _JSON_LINES or path.suffix.lower() != ".json":
        return False
    return like.format is format and is_array(Source(like.path, like.encoding))


def write_corpus(
    reviews: Iterable[Review],
    path: PathLike,
    *,
    format: str | None = None,
    like: CorpusFile | None = None,
    inputs: Iterable[PathLike] = (),
) -> WriteReport:
    """Never replaces `like` or any of `inputs`.

    Opinions read back in the order given, less those counted as lost. The exceptions are SemEval
    2014, which puts terms and categories in two lists, and CoNLL, which goes by position.
    """
    path = Path(path)
    if like is None and isinstance(reviews, CorpusFile):
        like = reviews
    chosen = output_format(path, format=format, like=like)
    protected = [*map(Path, inputs), *([like.path] if like else [])]
    write = resolve_name(f"{__package__}.{WRITERS[chosen]}")
    tally = Tally()
    review_count = sentence_count = opinion_count = 0

    def counted() -> Iterator[Batch]:
        nonlocal review_count, sentence_count, opinion_count
        for batch in batches_of(reviews):
            review_count += len(batch.reviews)
            sentence_count += len(batch.sentences)
            opinion_count += len(batch.opinions) + sum([len(r.opinions) for r in batch.reviews])
            yield batch

    with atomic_output(path, protected) as stream:
        chunks = write(counted(), tally)
        stream.writelines(as_array(chunks) if _stays_an_array(path, chosen, like) else chunks)
        companions = {path.with_name(path.name + end): b for end, b in tally.companions.items()}
        for companion, content in companions.items():
            with atomic_output(companion, protected) as companion_stream:
                companion_stream.write(content)
    losses = {kind.value: tally.losses[kind] for kind in Loss if tally.losses[kind]}
    counts = (review_count, sentence_count, opinion_count)
    return WriteReport(path, chosen, *counts, losses, tuple(companions))
