from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Source(models.Model):
    """A search engine that the lab may ask. There is none until an admin adds it."""

    class Kind(models.TextChoices):
        SEARXNG = "searxng", "SearXNG"
        OPENSEARCH = "opensearch", "OpenSearch (RSS, Atom)"

    name = models.CharField(_("Name"), max_length=60, unique=True)
    kind = models.CharField(_("Protocol"), max_length=16, choices=Kind.choices)
    url = models.CharField(
        _("Address"),
        max_length=1000,
        help_text=_(
            "SearXNG: the instance's root. OpenSearch: a template with {searchTerms}, or the "
            "address of a description document. The lab's queries are sent there."
        ),
    )
    categories = models.CharField(
        _("SearXNG's categories"),
        max_length=200,
        default="general",
        help_text=_("Such as general,news,books."),
    )
    timeout = models.FloatField(
        _("Timeout in seconds"),
        default=5,
        validators=[MinValueValidator(0.1), MaxValueValidator(60)],
    )

    class Meta:
        ordering = ["name"]
        verbose_name = _("snippet source")
        verbose_name_plural = _("snippet sources")

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        from clustering.snippet.urls import is_web_url

        if self.url and not is_web_url(self.url):
            raise ValidationError({"url": _("It must start with http:// or https://.")})


class Experiment(models.Model):
    """One set of documents, from a search or a file, on which modes are compared."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    query = models.TextField(blank=True)
    language = models.TextField()  # of the labels, and of the hits that come first
    file_name = models.TextField(blank=True)
    file_format = models.TextField(blank=True)
    with_site = models.BooleanField(default=False)
    sources = models.ManyToManyField(Source, related_name="+")

    corpus = models.BinaryField(default=b"")
    n_documents = models.PositiveIntegerField(null=True)  # None until they are read
    # Failed sources and rejected records, each a `recipes.notes.Note`.
    problems = models.JSONField(default=list)
    n_problems = models.PositiveIntegerField(default=0)
    is_partial = models.BooleanField(default=False)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.file_name or self.query

    def get_absolute_url(self) -> str:
        return reverse("lab:detail", args=[self.pk])


class Trial(models.Model):
    """One mode with one set of parameters."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="trials")
    mode = models.TextField()
    parameters = models.JSONField()
    seconds = models.FloatField(default=0)  # of all its tasks together
    n_blocks = models.PositiveIntegerField(default=0)
    result = models.BinaryField(default=b"")  # as `niban cluster --json` prints it
    summary = models.JSONField(null=True)  # a `summaries.Summary`
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Trial {self.pk} ({self.mode})"


class Task(models.Model):
    """Work that is still to do, or a block whose links wait to be merged."""

    class Step(models.TextChoices):
        READ = "read"
        CLUSTER = "cluster"
        BLOCK = "block"
        MERGE = "merge"

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="tasks")
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="tasks", null=True)
    step = models.CharField(max_length=8, choices=Step.choices)
    data = models.BinaryField(default=b"")  # the file to read, a block, or the block's links
    is_done = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Lab task {self.pk} ({self.step})"
