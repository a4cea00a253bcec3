from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class CaseKind(models.TextChoices):
    """The kinds that detection names, and one that only a decision can lead to."""

    REPOST = "repost", _("Repost")
    COPY = "copy", _("Duplicate of another author")
    SERIES = "series", _("Template series")
    UNATTRIBUTED = "unattributed", _("Duplicate, author unknown")
    THIN = "thin", _("No real preparation")
    EQUIPMENT = "equipment", _("Special equipment")
    EDITED = "edited", _("Edited while hidden")


# Such a case is about one recipe, which is both its keeper and its only member.
SINGLE_KINDS = (CaseKind.THIN, CaseKind.EQUIPMENT, CaseKind.EDITED)


class CaseStatus(models.TextChoices):
    OPEN = "open", pgettext_lazy("case status", "Open")
    CONFIRMED = "confirmed", _("Confirmed")
    DISMISSED = "dismissed", _("Not spam")
    EXEMPT = "exempt", _("Exempt")
    GONE = "gone", _("No longer a case")


class State(models.TextChoices):
    """Where a recipe stands in a case. A case lists its recipes in this order."""

    KEEPER = "keeper", _("Keeper")
    PENDING = "pending", _("To decide")
    HIDDEN = "hidden", _("Hidden")
    EXEMPT = "exempt", _("Exempt")
    CLEARED = "cleared", _("Not spam")
    LEFT = "left", _("No longer in this case")


# The members that a case still counts as spam, whatever has been done about them.
ACCUSED = (State.PENDING, State.HIDDEN, State.EXEMPT)


class Action(models.TextChoices):
    HIDE = "hide", _("Hid")
    DISMISS = "dismiss", _("Marked as not spam")
    KEEP = "keep", _("Chose another keeper")
    SKIP = "skip", _("Skipped")
    NOTE = "note", _("Added a note")
    UNFOLD = "unfold", _("Unfolded in search")
    EXEMPT = "exempt", _("Exempted an author")
    UNDO = "undo", _("Undid")


class Role(models.TextChoices):
    """What a decision says of one recipe."""

    HIDDEN = "hidden", _("Hidden")
    CLEARED = "cleared", _("Not spam")
    # The rest of the case: what a recipe was hidden for, or is no copy of.
    WITNESS = "witness", _("Compared with")
    KEEPER = "keeper", _("Keeper")
    UNFOLDED = "unfolded", _("Unfolded in search")


class Cause(models.TextChoices):
    """Why a case changed."""

    DECISION = "decision", _("A moderator acted.")
    EDITED = "edited", _("A recipe in it was edited.")
    JOINED = "joined", _("A new copy or tweak joined.")
    KEEPER = "keeper", _("It has another keeper.")
    LEFT = "left", _("A recipe left it.")
    REVISED = "revised", _("Its recipes were judged anew.")


VERDICTS = (Role.HIDDEN, Role.CLEARED)
