"""Finding repeated ids among any number of sentences, in a temporary database on disk."""

import sqlite3
from collections.abc import Iterator

import msgspec

from xlabsa.audit.findings import Finding

_REPEATS = """
    SELECT ids.rowid - 1, id, first FROM ids CROSS JOIN repeated USING (id)
    WHERE ids.rowid > first ORDER BY ids.rowid
"""


class IdRegister:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE ids (id TEXT)")

    def extend(self, ids: list[str | None]) -> None:
        """Takes the ids of the file's next sentences, with None for each that has none."""
        packed = msgspec.json.encode(ids).decode()
        self._database.execute("INSERT INTO ids SELECT value FROM json_each(?)", (packed,))

    def repeats(self) -> Iterator[Finding]:
        run = self._database.execute
        run("CREATE TABLE repeated (id TEXT PRIMARY KEY, first INTEGER) WITHOUT ROWID")
        repeated = run(
            "INSERT INTO repeated SELECT id, min(rowid) FROM ids WHERE id != '' "
            "GROUP BY id HAVING count(*) > 1"
        )
        for index, sentence_id, first in run(_REPEATS) if repeated.rowcount else ():
            detail = f"first used by sentence {first:,}"
            yield Finding("repeated-id", "note", sentence_id, sentence_index=index, detail=detail)

    def close(self) -> None:
        self._database.close()
