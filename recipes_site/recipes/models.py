from uuid import uuid4

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from recipes_site.db import BulkJSONField, RowidField

DEFAULT_SOURCE = "default"


class Status(models.TextChoices):
    """What the recipe's own site says of it."""

    PUBLISHED = "published", _("Published")
    DRAFT = "draft", _("Draft")
    PRIVATE = "private", _("Private")


class Import(models.Model):
    """One import that changed something, from a command or a page."""

    name = models.TextField()  # of its files
    started_at = models.DateTimeField(default=timezone.now)
    added = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class RecipeQuerySet(models.QuerySet["Recipe"]):
    def visible(self) -> "RecipeQuerySet":
        """The recipes that a visitor may see."""
        return self.filter(status=Status.PUBLISHED, hidden=False)


class Recipe(models.Model):
    """A recipe, identified by (source, site_id). Only `services` writes its content.

    Primary keys follow the order of import and are never reused.
    """

    source = models.TextField(default=DEFAULT_SOURCE)
    site_id = models.TextField()
    # The short columns come first: SQLite reads a row only as far as the last column asked for.
    status = models.CharField(max_length=16, choices=Status.choices, default=Status.PUBLISHED)
    # Set by a moderator's decision, never by an import.
    hidden = models.BooleanField(db_default=False, default=False)
    author = models.TextField(blank=True)
    posted_at = models.DateTimeField(null=True, blank=True)
    # A `record.Precision`. It means nothing without a `posted_at`.
    posted_precision = models.CharField(max_length=8, db_default="time", default="time")
    # When the content last really changed; null if it never has.
    edited_at = models.DateTimeField(null=True, blank=True)
    # When this content appeared: edited_at, or else posted_at.
    content_at = models.DateTimeField(null=True, blank=True)
    content_hash = models.CharField(max_length=32)
    title = models.TextField()
    url = models.TextField(blank=True)
    ingredients = BulkJSONField(default=list, blank=True)
    directions = BulkJSONField(default=list, blank=True)
    description = models.TextField(blank=True)
    comments = BulkJSONField(default=list, blank=True)
    # The targets of the links that its HTML had, where an advertisement may hide.
    links = BulkJSONField(default=list, blank=True)

    # Only an undo looks for it, which is not worth an index or a check on every row.
    added_by = models.ForeignKey(
        Import, models.DO_NOTHING, null=True, db_index=False, db_constraint=False, related_name="+"
    )

    objects = RecipeQuerySet.as_manager()

    class Meta:
        constraints = [
            # With the source first, PostgreSQL would read all of a source that it has no
            # statistics for, to find one batch of ids.
            models.UniqueConstraint(fields=["site_id", "source"], name="recipe_identity"),
        ]
        indexes = [
            models.Index(fields=["author", "source"], name="recipe_author"),
            # Search checks its hits against this, which spares it the recipes' long rows.
            models.Index(
                fields=["id"],
                condition=models.Q(hidden=True) | ~models.Q(status=Status.PUBLISHED),
                name="recipe_invisible",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def link(self) -> str:
        """The recipe's address on its own site, if it is one that is safe in an href."""
        return self.url if self.url.lower().startswith(("https://", "http://")) else ""


class EarlierVersion(models.Model):
    """The values that one save replaced. They are deleted with their recipe."""

    recipe = models.ForeignKey(Recipe, models.CASCADE, related_name="+")
    replaced_by = models.ForeignKey(Import, models.PROTECT, null=True, related_name="versions")
    # Whose they were, since an id can pass to another author.
    author = models.TextField(blank=True)
    values = BulkJSONField()  # by the fields of a Record

    def __str__(self) -> str:
        return f"Earlier version of recipe {self.recipe_id}"


class StoredAnalysis(models.Model):
    """A recipe's packed analysis. It has its own table so that a run reads no recipe text."""

    # Only `services` writes here, under a lock, so the database need not check each row's recipe.
    recipe = RowidField(
        Recipe, models.CASCADE, primary_key=True, db_constraint=False, related_name="analysis"
    )
    dictionary_version = models.CharField(max_length=64)
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"Analysis of recipe {self.pk}"


class RecentChange(models.Model):
    token = models.UUIDField(default=uuid4)
    recipes = models.JSONField(null=True)  # their keys, unless they are many

    def __str__(self) -> str:
        return f"Change {self.pk}"
