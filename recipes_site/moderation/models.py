"""Three layers: findings (Pair, Flag), what people said (Referral, Decision, Ruling), and what
follows from the two (Case, Member, Fold), which only `cases.updating` writes.

Recipes and members are deleted in bulk by this app's own code, so their keys do not cascade.
"""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from recipes_site.detection.findings import Suspicion
from recipes_site.errors import UserError
from recipes_site.moderation.appeals.models import Appeal  # noqa: F401
from recipes_site.moderation.choices import (
    SINGLE_KINDS,
    Action,
    CaseKind,
    CaseStatus,
    Cause,
    Ground,
    Role,
    State,
)
from recipes_site.moderation.events.models import Event, Restore  # noqa: F401
from recipes_site.moderation.reports.models import Report  # noqa: F401
from recipes_site.recipes.models import Recipe


class RefusedError(UserError):
    """The action does not suit things as they now are. Nothing was changed."""


class Pair(models.Model):
    """A verified link between two recipes, the smaller key first."""

    first = models.ForeignKey(Recipe, models.DO_NOTHING, related_name="+", db_index=False)
    second = models.ForeignKey(Recipe, models.DO_NOTHING, related_name="+")
    score = models.FloatField()
    is_copy = models.BooleanField()
    suspicion = models.PositiveSmallIntegerField(db_default=Suspicion.ALIKE.value)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="pair_ends")]

    def __str__(self) -> str:
        return f"Recipes {self.first_id} and {self.second_id}"


class Flag(models.Model):
    """A `detection.findings.Flag` on a stored recipe."""

    recipe = models.ForeignKey(Recipe, models.DO_NOTHING, related_name="+", db_index=False)
    kind = models.CharField(max_length=16, choices=CaseKind.choices)
    reason = models.TextField()
    original = models.ForeignKey(Recipe, models.DO_NOTHING, null=True, related_name="+")
    score = models.FloatField(db_default=1.0)
    is_copy = models.BooleanField(db_default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recipe", "kind"], name="flag_kind")]

    def __str__(self) -> str:
        return f"Recipe {self.recipe_id}: {self.kind}"


class Referral(models.Model):
    """A person asks for a look at a recipe. The first later verdict on the recipe answers it."""

    recipe = models.ForeignKey(Recipe, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16, choices=CaseKind.choices)
    content_hash = models.CharField(max_length=32)
    original = models.ForeignKey(Recipe, models.SET_NULL, null=True, related_name="+")
    after = models.BigIntegerField()  # the key of the last decision before it
    # The decision to watch its author. Undoing that withdraws it.
    watch = models.ForeignKey("Decision", models.CASCADE, null=True, related_name="referrals")

    def __str__(self) -> str:
        return f"Recipe {self.recipe_id}: {self.kind}"


class Case(models.Model):
    """Never deleted, so that its address lasts."""

    keeper = models.ForeignKey(Recipe, models.DO_NOTHING, null=True, related_name="+")
    kind = models.CharField(max_length=16, choices=CaseKind.choices)
    status = models.CharField(max_length=16, choices=CaseStatus.choices)
    # Rises with every change that could alter a decision.
    version = models.PositiveIntegerField()
    priority = models.FloatField()
    score = models.FloatField(null=True)
    size = models.PositiveIntegerField()  # members, without one in the state KEEPER
    pending = models.PositiveIntegerField()
    tweaks = models.PositiveIntegerField()  # among the pending members; with none, among all
    original_known = models.BooleanField()
    is_steady = models.BooleanField()  # as in Planned
    reason = models.TextField(blank=True)  # as in Flag
    reopened = models.CharField(max_length=16, choices=Cause.choices, blank=True)
    language = models.CharField(max_length=8, blank=True)
    dish = models.TextField(blank=True)  # a concept's key
    posted_at = models.DateTimeField(null=True)  # of its newest member

    class Meta:
        indexes = [
            models.Index(fields=["status", "-priority", "-pending", "id"], name="case_queue"),
            models.Index(fields=["status", "kind"], name="case_kind"),
            models.Index(fields=["dish", "status"], name="case_dish"),
        ]

    def __str__(self) -> str:
        return f"Case {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("moderation:case", args=[self.pk])

    @property
    def is_single(self) -> bool:
        return self.kind in SINGLE_KINDS

    @property
    def copies(self) -> int:
        return 0 if self.is_single else (self.pending or self.size) - self.tweaks

    @property
    def is_open(self) -> bool:
        return self.status == CaseStatus.OPEN


# Members that agree in these count alike towards their case's totals.
TALLIED = ("state", "relation", "suspicion", "kind", "proposed", "is_later", "referral", "is_past")


class MemberQuerySet(models.QuerySet["Member"]):
    def in_order(self) -> "MemberQuerySet":
        """By state, then copies before tweaks, then the surest first."""
        places = (models.When(state=state, then=place) for place, state in enumerate(State.values))
        return self.order_by(models.Case(*places), "relation", "-score", "recipe")

    def by_time(self) -> "MemberQuerySet":
        return self.order_by(models.F("recipe__content_at").asc(nulls_last=True), "recipe")


class Member(models.Model):
    """A recipe that is, or was, in a case. Past members let a case come back under its address."""

    case = models.ForeignKey(Case, models.DO_NOTHING, related_name="members", db_index=False)
    recipe = models.ForeignKey(Recipe, models.DO_NOTHING, related_name="+", db_index=False)
    state = models.CharField(max_length=16, choices=State.choices)
    content_hash = models.CharField(max_length=32)
    kind = models.CharField(max_length=16, choices=CaseKind.choices, blank=True)
    relation = models.CharField(max_length=8, blank=True)
    score = models.FloatField(null=True)
    # Whether it may be hidden in bulk, unseen.
    clear_cut = models.BooleanField()
    # The rest are as in Membership.
    proposed = models.BooleanField(db_default=False)
    is_later = models.BooleanField(db_default=False)
    referral = models.CharField(max_length=16, choices=CaseKind.choices, blank=True, db_default="")
    suspicion = models.PositiveSmallIntegerField(db_default=0)
    original = models.ForeignKey(Recipe, models.DO_NOTHING, null=True, related_name="+")
    is_past = models.BooleanField(db_default=False)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recipe", "case"], name="member_once")]
        indexes = [
            # A case's members are counted and put in order from this alone.
            models.Index(fields=["case", *TALLIED, "score", "recipe"], name="member_tally")
        ]

    def __str__(self) -> str:
        return f"Recipe {self.recipe_id} in case {self.case_id}"


class Fold(models.Model):
    """Recipes with the same `group` are verified copies, which search shows as one."""

    recipe = models.OneToOneField(Recipe, models.DO_NOTHING, primary_key=True, related_name="fold")
    group = models.BigIntegerField(db_index=True)
    apart = models.BooleanField(db_default=False)  # unfolded, or marked as not spam

    def __str__(self) -> str:
        return f"Recipe {self.pk} in fold {self.group}"


class Claim(models.Model):
    """The case that a moderator was last handed."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    case = models.ForeignKey(Case, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.user} has {self.case}"


class Decision(models.Model):
    """One action. Undoing it adds another row, and marks this one."""

    action = models.CharField(max_length=16, choices=Action.choices)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now, db_index=True)
    note = models.TextField(blank=True)
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="decisions")
    bulk = models.BooleanField(default=False)
    recipes = models.PositiveIntegerField(default=0)  # how many it is about
    # The newest recipe at the time of a verdict. Those above it arrived afterwards.
    last_recipe = models.BigIntegerField(default=0)
    # The author that it is about, if any.
    source = models.TextField(blank=True)
    author = models.TextField(blank=True)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undoing")
    undone = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["action", "user", "at"], name="decision_action")]

    def __str__(self) -> str:
        return f"Decision {self.pk}"

    @property
    def can_be_undone(self) -> bool:
        return not self.undone and self.action != Action.UNDO


class Ruling(models.Model):
    """What a decision says of one recipe, as its content then was.

    A cleared recipe is no copy of any other that the decision names in the same case, so a case
    of n recipes is dismissed in n rows, not n².
    """

    decision = models.ForeignKey(Decision, models.PROTECT, related_name="rulings")
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="+", db_index=False)
    role = models.CharField(max_length=16, choices=Role.choices)
    # Null while the recipe is deleted. Importing its id again brings the ruling back.
    recipe = models.ForeignKey(Recipe, models.DO_NOTHING, null=True, related_name="+")
    source = models.TextField()
    site_id = models.TextField()
    content_hash = models.CharField(max_length=32)
    # What the moderator was told of it.
    kind = models.CharField(max_length=16, choices=CaseKind.choices, blank=True)
    relation = models.CharField(max_length=8, blank=True)
    score = models.FloatField(null=True)
    reason = models.TextField(blank=True, db_default="")  # the case's
    # Why it was hidden, and in favour of which recipe.
    ground = models.CharField(max_length=16, choices=Ground.choices, blank=True, db_default="")
    original = models.ForeignKey(Recipe, models.DO_NOTHING, null=True, related_name="+")
    # While the recipe is deleted: tells its author from another who takes the id.
    author_digest = models.CharField(max_length=64, blank=True, db_default="")

    def __str__(self) -> str:
        return f"{self.site_id}: {self.role}"


class Change(models.Model):
    """A line of one case's history. `version` is the case's afterwards."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="changes")
    version = models.PositiveIntegerField()
    at = models.DateTimeField(default=timezone.now)
    cause = models.CharField(max_length=16, choices=Cause.choices)
    decision = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="changes")

    def __str__(self) -> str:
        return f"Case {self.case_id}: {self.cause}"


class Refit(models.Model):
    """A verifier fitted to this site's decisions, waiting to be adopted or dropped."""

    at = models.DateTimeField(default=timezone.now)
    verifier = models.TextField()
    confirmed = models.PositiveIntegerField()
    dismissed = models.PositiveIntegerField()
    # The measures of the verifier in use, and the cross-validated ones of this one.
    before = models.JSONField()
    after = models.JSONField()

    def __str__(self) -> str:
        return f"Refit {self.pk}"
