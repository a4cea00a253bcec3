from django.db import models
from django.utils import timezone

from recipes_site.recipes.models import Recipe


class Report(models.Model):
    """All the reports on one content of a recipe share a referral."""

    referral = models.ForeignKey("moderation.Referral", models.CASCADE, related_name="reports")
    at = models.DateTimeField(default=timezone.now)
    reason = models.TextField(blank=True)
    reporter = models.TextField(blank=True)  # a user of the recipe's source
    # What the reporter says that it was copied from.
    original = models.ForeignKey(Recipe, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Report {self.pk}"
