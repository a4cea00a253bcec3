"""Documents as weighted rows, held in packed parts so that they need not fit in memory."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import IO, Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from clustering.matrix_files import Chunk
from clustering.rows import Rows, as_rows, normalized
from food_db.dictionary import Dictionary
from recipes_site.errors import UserError
from recipes_site.lab.engine.terms import ConceptCounter, TermCounter, WordCounter
from recipes_site.recipes.record import Record

PART_ROWS = 4000
_KEPT_CHARACTERS = 1000


class Document(msgspec.Struct, array_like=True, gc=False):
    title: str
    excerpt: str = ""
    url: str = ""


class Part(msgspec.Struct):
    documents: msgspec.Raw  # a list of Document, decoded only when it is needed
    indptr: bytes
    indices: bytes
    data: bytes

    @staticmethod
    def pack(documents: list[Document], rows: Rows) -> bytes:
        packed = msgspec.Raw(msgspec.msgpack.encode(documents))
        return msgspec.msgpack.encode(Part(packed, *(array.tobytes() for array in rows[:3])))


class PartsOnDisk:
    """A list of parts that lives in a file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._sizes = file, list[int]()

    def append(self, part: bytes) -> None:
        self._sizes.append(self._file.write(part))

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(0)
        return map(self._file.read, self._sizes)


@dataclass(frozen=True)
class Corpus:
    kind: str  # "recipes", "texts" or "matrix"
    ids: list[str]
    names: list[str]  # of the columns; "" for one that makes no label
    idf: list[float] | None  # None keeps a matrix's own weights
    query: str
    query_columns: list[int]
    parts: Any  # packed Parts, in a list or a PartsOnDisk

    def chunks(self) -> Iterator[Rows]:
        """The rows, a part at a time: sublinear TF-IDF at unit length, or a matrix as it is."""
        idf = np.array(self.idf or [], np.float32)
        for part in self._parts():
            rows = Rows(
                np.frombuffer(part.indptr, np.int32).copy(),
                np.frombuffer(part.indices, np.int32).copy(),
                np.frombuffer(part.data, np.float32).copy(),
                len(self.names),
            )
            if self.idf:
                counts = rows.data if self.kind == "matrix" else 1 + np.log(rows.data)
                rows = normalized(rows._replace(data=counts * idf[rows.indices]))
            yield rows

    def rows(self) -> Rows:
        return as_rows(sparse.vstack([rows.to_csr() for rows in self.chunks()], "csr"))

    def documents(self) -> Iterator[Document]:
        for part in self._parts():
            yield from msgspec.msgpack.decode(part.documents, type=list[Document])

    def documents_with(self, ids: Collection[str]) -> dict[str, Document]:
        return {id: each for id, each in zip(self.ids, self.documents(), strict=False) if id in ids}

    def named_columns(self) -> NDArray[np.int64]:
        return np.flatnonzero(list(map(bool, self.names)))

    def transposed(self) -> "Corpus":
        """The named terms as documents, described by the documents that use them."""
        named = self.named_columns()
        terms = [self.names[column] for column in named]
        titles = [each.title or id for id, each in zip(self.ids, self.documents(), strict=True)]
        part = Part.pack([Document("")] * len(terms), as_rows(self.rows().to_csr().T[named]))
        ids = _Ids().distinct(terms)
        return replace(self, ids=ids, names=titles, idf=None, query_columns=[], parts=[part])

    def _parts(self) -> Iterator[Part]:
        return (msgspec.msgpack.decode(data, type=Part) for data in self.parts)


class _Ids(Counter[str]):
    def distinct(self, ids: Iterable[str]) -> list[str]:
        """A repeated id becomes "id (2)", so that no document hides another."""
        return list(map(self._take, ids))

    def _take(self, id: str) -> str:
        self[id] += 1
        return id if self[id] == 1 else self._take(f"{id} ({self[id]})")


class CorpusBuilder:
    """Takes either records or a matrix, once."""

    def __init__(
        self,
        dictionary: Dictionary,
        query: str = "",
        *,
        language: str = "",
        parts: PartsOnDisk | None = None,
        limit: int | None = None,
    ) -> None:
        self._dictionary, self._query, self._limit = dictionary, query, limit
        self._language = language
        self._parts: PartsOnDisk | list[bytes] = parts or []
        self._kind, self._names, self._query_columns = "texts", list[str](), list[int]()
        self._ids, self._taken, self._holders = list[str](), _Ids(), np.zeros(0, np.int64)

    def add_records(self, records: Iterable[Record]) -> None:
        records = iter(records)
        batches = iter(lambda: list(islice(records, PART_ROWS)), [])
        if not (sample := next(batches, [])):
            return
        counter: TermCounter
        if any(record.ingredients for record in sample):
            self._kind = "recipes"
            counter = ConceptCounter(sample, self._dictionary, self._language)
        else:
            counter = WordCounter(sample, self._dictionary)
        for batch in chain([sample], batches):
            ids, rows = [record.id or "" for record in batch], as_rows(counter.count(batch))
            self._add(ids, list(map(self._document, batch)), rows)
        self._names = list(counter.names)
        asked = counter.count([Record(title=self._query)]).indices
        self._query_columns = asked[asked < len(self._names)].tolist()

    def add_matrix(self, chunks: Iterable[Chunk], columns: dict[str, int]) -> None:
        """`columns` fills as the chunks are read."""
        for ids, rows in chunks:
            self._add(ids, [Document("")] * len(ids), rows)
        self._kind, self._names = "matrix", list(columns)
        self._query_columns = sorted({columns[w] for w in self._query.split() if w in columns})

    def build(self, *, idf: bool = False) -> Corpus:
        """`idf` weighs a matrix too. Texts are always weighed."""
        weights = None
        if idf or self._kind != "matrix":
            weights = (1 + np.log((1 + len(self._ids)) / (1 + self._holders))).tolist()
        names = self._names or [""]  # the modes need a column, even when no document has a term
        return Corpus(
            self._kind, self._ids, names, weights, self._query, self._query_columns, self._parts
        )

    def _document(self, record: Record) -> Document:
        excerpt = "" if self._kind == "recipes" else record.description[:_KEPT_CHARACTERS]
        return Document(record.title[:_KEPT_CHARACTERS], excerpt, record.url)

    def _add(self, ids: list[str], documents: list[Document], rows: Rows) -> None:
        self._ids += self._taken.distinct(ids)
        if self._limit and len(self._ids) > self._limit:
            raise UserError(f"there are over {self._limit:,} documents; use `niban cluster`")
        holders = np.bincount(rows.indices, minlength=rows.n_columns)
        holders[: len(self._holders)] += self._holders
        self._holders = holders
        self._parts.append(Part.pack(documents, rows))
