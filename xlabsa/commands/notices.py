"""Shows what the library logs: progress, downloads, and what it skipped or repaired."""

import logging

from xlabsa.commands.terminal import tell


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage(), "yellow" if record.levelno >= logging.WARNING else None)


_NOTICES = _Notices()


def show_log() -> None:
    log = logging.getLogger("xlabsa")
    log.setLevel(logging.INFO)
    log.addHandler(_NOTICES)
