"""Telling a file's format from how it starts, and from its name where that leaves a doubt."""

import re

from xlabsa.formats.registry import READERS, Format, format_by_extension
from xlabsa.formats.source import ENCODING_HINT, Source
from xlabsa.formats.values import POLARITIES, full_polarity

_NAME_IT = f"Name its format with --input-format: {', '.join(READERS)}"
_PACKED_SIGNATURES = (b"PK\x03\x04", b"\x1f\x8b", b"PAR1", b"\xd0\xcf\x11\xe0", b"%PDF", b"BZh9")
_JSON_FORMATS = (Format.ATE_ABSITA, Format.JSONL, Format.LABEL_STUDIO)


def detect_format(source: Source) -> Format:
    with source.path.open("rb") as stream:
        if stream.read(4).startswith(_PACKED_SIGNATURES):
            cause = "this is an archive, a workbook or another binary file. Unpack or export it"
            raise source.error(None, cause)
    head = source.head().lstrip()
    if not head:
        raise source.error(None, "the file is empty")
    named = format_by_extension(source.path)
    # XML in UTF-16 may do without a byte order mark.
    markup = head.replace("\0", "")
    if named is Format.SEMEVAL_2016 and markup.startswith("<"):
        return _xml_schema(markup)
    if re.match(r"<(\?xml|!--|!DOCTYPE|reviews?\b|sentences\b)", markup, re.IGNORECASE):
        return _xml_schema(markup)
    if len(markup) < len(head) * 3 // 4:
        raise source.error(None, f"this is not UTF-8 text. {ENCODING_HINT}")
    if re.match(r'(\[\s*)?\{\s*"', head) or named in _JSON_FORMATS:
        return _json_format(source)
    return _line_format(source, named)


def _xml_schema(head: str) -> Format:
    telling = re.search(r"<(opinion|aspect|unprojected)", head, re.IGNORECASE) or re.search(
        r"<(review|sentences)", head, re.IGNORECASE
    )
    is_2014 = telling and telling[1].lower() not in ("opinion", "review")
    return Format.SEMEVAL_2014 if is_2014 else Format.SEMEVAL_2016


def _json_format(source: Source) -> Format:
    from xlabsa.formats.json_records import parse_records

    record, line = next(parse_records(source, lambda *found: found), (None, None))
    if record is None:
        raise source.error(None, "the file holds no records")
    keys = {key.lower() for key in record}
    if "sentence" in keys:
        return Format.ATE_ABSITA
    if {"source", "translation"} <= keys or {"format_version", "settings"} <= keys:
        raise source.error(None, "this is the trace of a run. Give the data file beside it")
    if "opinions" in keys or {"format_version", "text"} <= keys:
        return Format.JSONL
    if isinstance(record.get("data"), dict) or "annotation_id" in keys:
        return Format.LABEL_STUDIO
    if {"text", "span", "ordinal"} <= keys:
        raise source.error(None, "SetFit-ABSA rows can be written, but not read")
    if "text" in keys or {"data", "label"} <= keys:
        return Format.DOCCANO
    cause = f"no known format has the keys {list(record)[:8]}. A record needs 'sentence' or 'text'"
    raise source.error(line, cause)


def _line_format(source: Source, named: Format | None) -> Format:
    from xlabsa.formats.conll import looks_like_conll
    from xlabsa.formats.table.columns import find_header

    lines = source.head_lines()
    header = find_header(lines)
    is_table = named in (Format.CSV, Format.TSV)
    if header and (is_table or len(header.columns) > 1):
        is_tabbed = header.delimiter == "\t" or (named is Format.TSV and len(header.names) == 1)
        return Format.TSV if is_tabbed else Format.CSV
    if named is not Format.CONLL and any(re.search(r"####(\s*\[|\S+=O )", line) for line in lines):
        return Format.TUPLES
    if named is Format.CONLL or looks_like_conll(lines):
        return Format.CONLL
    if named and (is_table or named is Format.SEMEVAL_2016):
        return named
    is_apc = len(lines) > 2 and "$T$" in lines[0] and full_polarity(lines[2]) in POLARITIES
    if is_apc or named in (Format.PYABSA_APC, Format.PYABSA_ATEPC):
        raise source.error(None, "PyABSA files can be written, but not read")
    if named is Format.TEXT or not source.path.suffix:
        return Format.TEXT
    raise source.error(None, f"cannot tell what this file holds. {_NAME_IT}")
