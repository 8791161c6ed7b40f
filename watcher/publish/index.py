"""The build's memory: a SQLite file in the site's folder. It holds only what the site shows."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, field, msgpack

from watcher.publish.records import Card, Contents, Details, Entry, Item, Round

FOLDER = ".index"
# Raise it with any change to the tables.
_VERSION = 2
_SCHEMA = f"""
CREATE TABLE status (data BLOB);
CREATE TABLE cards (watch TEXT PRIMARY KEY, data BLOB) WITHOUT ROWID;
CREATE TABLE contents (watch TEXT PRIMARY KEY, data BLOB);
CREATE TABLE changes (watch TEXT, number INT, time INT, month TEXT, weight INT, item BLOB, feed TEXT, details BLOB);
CREATE UNIQUE INDEX by_watch ON changes (watch, number);
CREATE INDEX by_time ON changes (time, watch, weight);
CREATE INDEX news ON changes (month, time, watch, number) WHERE month NOTNULL;
CREATE TABLE rounds (watch TEXT, data BLOB);
CREATE INDEX by_crawl ON rounds (watch);
CREATE TABLE parts (name TEXT PRIMARY KEY, key TEXT, witness TEXT) WITHOUT ROWID;
CREATE TABLE files (path TEXT PRIMARY KEY, part TEXT, key TEXT) WITHOUT ROWID;
CREATE INDEX by_part ON files (part);
PRAGMA user_version = {_VERSION};
"""
_NEWEST_FIRST = "ORDER BY month DESC, time DESC, watch DESC, number DESC"
_ITEM = msgpack.Decoder(Item)


class Month(Struct):
    news: int = 0
    newest: int = 0
    # Rises when a change lands anywhere but at the month's end.
    reorderings: int = 0


class Status(Struct):
    # Of the code and the settings that the history was read with.
    stamp: str = ""
    commit: str | None = None
    # The name of the archive's first change, which sets its feeds apart from those of any other.
    origin: str = ""
    months: dict[str, Month] = field(default_factory=dict)
    # Marks of the watches that were left out, too short to tell their ids.
    omitted: set[str] = field(default_factory=set)
    used_withholds: set[int] = field(default_factory=set)


class Index:
    """Nothing is stored until `commit`."""

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        self.is_new = self.query("PRAGMA user_version") != [(_VERSION,)]
        # What a watch leaves behind on turning private must not linger in free pages.
        self._database.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = OFF;")
        if self.is_new:
            self._database.executescript(f"BEGIN; {_SCHEMA}")
        stored = self.query("SELECT data FROM status")
        self.status = msgpack.decode(stored[0][0], type=Status) if stored else Status()
        decode = msgpack.Decoder(Card).decode
        self.cards = {watch: decode(data) for watch, data in self.query("SELECT watch, data FROM cards")}

    def query(self, statement: str, *values: object) -> list[Any]:
        return self._database.execute(statement, values).fetchall()

    def for_each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self._database.executemany(statement, rows)

    def commit(self) -> None:
        self.query("DELETE FROM status")
        self.query("INSERT INTO status VALUES (?)", msgpack.encode(self.status))
        self._database.commit()

    def close(self) -> None:
        self._database.close()

    def forget_history(self) -> None:
        for table in ("cards", "contents", "changes", "rounds"):
            self.query(f"DELETE FROM {table}")
        self.query("UPDATE parts SET key = ''")
        self.status, self.cards = Status(), {}

    def store_card(self, watch_id: str, card: Card) -> None:
        self.cards[watch_id] = card
        self.query("REPLACE INTO cards VALUES (?, ?)", watch_id, msgpack.encode(card))

    def drop_card(self, watch_id: str) -> None:
        del self.cards[watch_id]
        self.query("DELETE FROM cards WHERE watch = ?", watch_id)

    def store_contents(self, watch_id: str, contents: Contents) -> None:
        self.query("REPLACE INTO contents VALUES (?, ?)", watch_id, msgpack.encode(contents))

    def store_entry(self, entry: Entry, month: str | None) -> None:
        """Only news has a month."""
        item = entry.item
        place = item.watch_id, item.number, int(item.time.timestamp()), month
        data = entry.weight, msgpack.encode(item), entry.feed_markup, msgpack.encode(entry.details)
        self.query("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *place, *data)

    def store_round(self, watch_id: str, round_: Round) -> None:
        self.query("INSERT INTO rounds VALUES (?, ?)", watch_id, msgpack.encode(round_))

    def rounds(self, watch_id: str) -> Iterator[Round]:
        """Oldest first."""
        rows = self._database.execute("SELECT data FROM rounds WHERE watch = ? ORDER BY rowid", (watch_id,))
        return (msgpack.decode(data, type=Round) for (data,) in rows)

    def contents(self, watch_id: str) -> Contents:
        stored = self.query("SELECT data FROM contents WHERE watch = ?", watch_id)
        return msgpack.decode(stored[0][0], type=Contents) if stored else Contents()

    def items(self, watch_id: str, numbers: Iterable[int]) -> list[Item]:
        """Those of a watch's changes that exist, oldest first."""
        return [_ITEM.decode(data) for data in self._column("item", watch_id, numbers)]

    def details(self, watch_id: str, numbers: Iterable[int]) -> list[Details]:
        return [msgpack.decode(data, type=Details) for data in self._column("details", watch_id, numbers)]

    def recent(self, count: int) -> list[Item]:
        rows = self.query(f"SELECT item FROM changes WHERE month NOTNULL {_NEWEST_FIRST} LIMIT ?", count)
        return [_ITEM.decode(data) for (data,) in rows]

    def of_month(self, month: str, start: int, count: int) -> list[Item]:
        """Oldest first."""
        order = "ORDER BY time, watch, number LIMIT ? OFFSET ?"
        rows = self.query(f"SELECT item FROM changes WHERE month = ? {order}", month, count, start)
        return [_ITEM.decode(data) for (data,) in rows]

    def news(self, watch_ids: Sequence[str] | None) -> Iterable[tuple[int, int]]:
        """The row and the time of each piece of news, newest first, for as long as the caller reads on."""
        chosen = "" if watch_ids is None else "AND watch IN (SELECT value FROM json_each(?))"
        # For many watches, walking back through all the news ends sooner than sorting theirs.
        way = "by_watch" if watch_ids is not None and len(watch_ids) * 20 <= max(len(self.cards), 20) else "news"
        statement = f"SELECT rowid, time FROM changes INDEXED BY {way} WHERE month NOTNULL {chosen} {_NEWEST_FIRST}"
        return self._database.execute(statement, () if watch_ids is None else (json.dumps(watch_ids),))

    def with_markup(self, rows: list[int]) -> list[tuple[Item, str]]:
        statement = f"SELECT item, feed FROM changes WHERE rowid IN (SELECT value FROM json_each(?)) {_NEWEST_FIRST}"
        return [(_ITEM.decode(data), markup) for data, markup in self.query(statement, json.dumps(rows))]

    def diff_weights(self) -> Iterable[tuple[str, int]]:
        """Each change's watch and weight, oldest first."""
        return self._database.execute("SELECT watch, weight FROM changes ORDER BY time, watch, weight")

    def _column(self, name: str, watch_id: str, numbers: Iterable[int]) -> list[bytes]:
        chosen = "watch = ? AND number IN (SELECT value FROM json_each(?))"
        rows = self.query(
            f"SELECT {name} FROM changes WHERE {chosen} ORDER BY number", watch_id, json.dumps([*numbers])
        )
        return [data for (data,) in rows]
