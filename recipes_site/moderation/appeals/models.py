from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class AppealStatus(models.TextChoices):
    OPEN = "open", pgettext_lazy("case status", "Open")
    GRANTED = "granted", _("Granted")
    REFUSED = "refused", _("Refused")


class Appeal(models.Model):
    referral = models.OneToOneField("moderation.Referral", models.CASCADE, related_name="appeal")
    at = models.DateTimeField(default=timezone.now)
    reason = models.TextField(blank=True)
    against = models.ForeignKey("moderation.Decision", models.PROTECT, related_name="+")
    status = models.CharField(
        max_length=16, choices=AppealStatus.choices, default=AppealStatus.OPEN
    )
    # The one that granted or refused it.
    decision = models.ForeignKey("moderation.Decision", models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Appeal {self.pk}"
