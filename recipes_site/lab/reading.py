"""An experiment's documents: from its file, the site's search, or several sources at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import msgspec
from django.conf import settings
from django.db import connection
from django.urls import reverse
from django.utils.translation import gettext_noop

from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.db import any_of, batched
from recipes_site.errors import UserError
from recipes_site.lab.engine.corpus import Corpus, CorpusBuilder
from recipes_site.lab.engine.files import read_file
from recipes_site.lab.engine.formats import IGNORED_FIELDS
from recipes_site.lab.models import Experiment, Source
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.notes import note_of
from recipes_site.recipes.readers import ReadOptions
from recipes_site.recipes.readers.errors import UnknownFormatError
from recipes_site.recipes.record import Record
from recipes_site.recipes.selectors import analysis_load
from recipes_site.search.results import recipes_search

# Imported where they are used: the package loads scikit-learn.
if TYPE_CHECKING:
    from clustering.snippet import Snippet, sources

MAX_DOCUMENTS = 100_000
RESULTS_A_SOURCE = 100
_PROBLEMS_KEPT = 10
_NO_DOCUMENTS = gettext_noop(
    "No documents were found in the file. A table needs a column named text or title. "
    "For anything else, choose what the file holds."
)


def read_documents(experiment: Experiment, file: bytes) -> Corpus:
    """Notes on `experiment`, without saving it, what could not be read."""
    builder = CorpusBuilder(
        site_dictionary(), experiment.query, language=experiment.language, limit=MAX_DOCUMENTS
    )
    if experiment.file_name:
        _read_upload(builder, experiment, file)
    elif experiment.sources.exists():
        builder.add_records(_gathered(experiment))
    elif experiment.with_site:
        found = recipes_search(experiment.query, language=experiment.language)
        experiment.is_partial = found.is_partial
        builder.add_records(_recipes(found.unfolded(found.ranked.tolist())))
    return builder.build()


def _read_upload(builder: CorpusBuilder, experiment: Experiment, file: bytes) -> None:
    with TemporaryDirectory(prefix="niban-lab-") as folder:
        path = Path(folder, "file")
        path.write_bytes(file)
        try:
            read_file(
                builder,
                path,
                ReadOptions(IGNORED_FIELDS, lenient=True),
                lambda rejection: _note(experiment, rejection.place, rejection.cause),
                name=experiment.file_name,
                form=experiment.file_format,
            )
        except UnknownFormatError as error:  # its advice is for the command line
            raise UserError(_NO_DOCUMENTS) from error


def _note(experiment: Experiment, name: str, cause: str) -> None:
    experiment.n_problems += 1
    if len(experiment.problems) < _PROBLEMS_KEPT:
        experiment.problems.append(msgspec.to_builtins(note_of(name, cause)))


def _recipes(pks: list[int]) -> Iterator[Record]:
    for batch in batched(pks):
        recipes = Recipe.objects.visible().filter(pk__in=any_of(batch))
        rows = {r[0]: r[1:] for r in recipes.values_list("pk", "site_id", "title", "ingredients")}
        for pk in filter(rows.__contains__, batch):
            id, title, ingredients = rows[pk]
            url = settings.SITE_URL + reverse("search:recipe", args=[pk])
            yield Record(id=id, title=title, ingredients=ingredients, url=url)


def _gathered(experiment: Experiment) -> list[Record]:
    from clustering.snippet.sources import gather

    asked: list[sources.Source] = [SiteSource(experiment.language)] if experiment.with_site else []
    asked += map(_remote, experiment.sources.all())
    gathered = gather(asked, experiment.query, RESULTS_A_SOURCE)
    for name, cause in gathered.failures:
        _note(experiment, name, cause)
    return [
        Record(id=s.id, title=s.title, description=s.snippet, url=s.url) for s in gathered.snippets
    ]


def _remote(source: Source) -> "sources.Source":
    from clustering.snippet.sources import OpenSearch, SearXNG

    if source.kind == Source.Kind.SEARXNG:
        return SearXNG(source.name, source.url, source.timeout, source.categories)
    return OpenSearch(source.name, source.url, source.timeout)


@dataclass(frozen=True)
class SiteSource:
    """The site's best hits, as titles."""

    language: str
    name: str = "niban"
    timeout: float = 60

    def search(self, query: str, limit: int) -> list["Snippet"]:
        from clustering.snippet import Snippet
        from clustering.snippet.sources import SourceError

        try:
            pks = recipes_search(query, language=self.language).ranked[:limit].tolist()
            return [Snippet(each.id or "", each.title, url=each.url) for each in _recipes(pks)]
        except UserError as error:
            raise SourceError(str(error)) from error
        finally:
            connection.close()  # that of this source's own thread


def titles_by_dish(dictionary: Dictionary) -> Iterator[tuple[str, str]]:
    """Each visible recipe of a known dish: a path such as "soup/miso soup", and its title."""
    titles = dict(Recipe.objects.visible().order_by("pk").values_list("pk", "title"))
    for batch in batched(titles):
        pks, analysis = analysis_load(batch, dictionary)
        for pk, dish in zip(pks, analysis.dishes(dictionary).tolist(), strict=True):
            if dish != NO_TERM:
                path = (dictionary[term].en for term in reversed(dictionary.lineage(dish)))
                yield "/".join(path), titles[pk]
