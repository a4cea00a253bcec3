from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from recipes_site.detection.findings import CAMPAIGNS


class CaseKind(models.TextChoices):
    """The kinds that detection names, then those that only a person can lead to."""

    REPOST = "repost", _("Repost")
    COPY = "copy", _("Duplicate of another author")
    SERIES = "series", _("Template series")
    UNATTRIBUTED = "unattributed", _("Duplicate, author unknown")
    FARM = "farm", _("Farm of variations")
    RING = "ring", _("Ring of accounts")
    SERIAL = "serial", _("Serial copier")
    PROMOTION = "promotion", _("Promotion")
    THIN = "thin", _("No real preparation")
    EQUIPMENT = "equipment", _("Special equipment")
    EDITED = "edited", _("Edited while hidden")
    REPORT = "report", _("Reported")
    WATCHED = "watched", _("By a watched author")
    APPEAL = "appeal", _("Appealed")


DUPLICATE_KINDS = (CaseKind.REPOST, CaseKind.COPY, CaseKind.SERIES, CaseKind.UNATTRIBUTED)
REFERRAL_KINDS = (CaseKind.REPORT, CaseKind.WATCHED, CaseKind.APPEAL)
# Such a case is about one recipe, which is both its keeper and its only member.
SINGLE_KINDS = tuple(kind for kind in CaseKind if kind not in (*DUPLICATE_KINDS, *CAMPAIGNS))


class Ground(models.TextChoices):
    """Why a recipe was hidden, as its author is told."""

    COPY = "copy", _("Copied from someone else")
    REPOST = "repost", _("Posted before")
    MASS = "mass", _("Mass posting")
    PROMOTION = "promotion", _("Promotion")
    THIN = "thin", _("No real preparation")
    EQUIPMENT = "equipment", _("Special equipment")
    OTHER = "other", _("Other spam")


# The ground for hiding a member of each kind, unless the moderator chooses another.
GROUNDS: dict[str, Ground] = {
    CaseKind.REPOST: Ground.REPOST,
    CaseKind.COPY: Ground.COPY,
    CaseKind.SERIES: Ground.REPOST,
    CaseKind.UNATTRIBUTED: Ground.COPY,
    CaseKind.FARM: Ground.MASS,
    CaseKind.RING: Ground.MASS,
    CaseKind.SERIAL: Ground.COPY,
    CaseKind.PROMOTION: Ground.PROMOTION,
    CaseKind.THIN: Ground.THIN,
    CaseKind.EQUIPMENT: Ground.EQUIPMENT,
}
# The grounds on which a recipe is hidden in favour of an original.
DUPLICATE_GROUNDS = (Ground.COPY, Ground.REPOST)


class CaseStatus(models.TextChoices):
    OPEN = "open", pgettext_lazy("case status", "Open")
    LOOKALIKE = "lookalike", _("Lookalike")
    CONFIRMED = "confirmed", _("Confirmed")
    DISMISSED = "dismissed", _("Not spam")
    EXEMPT = "exempt", _("Exempt")
    GONE = "gone", _("No longer a case")


class State(models.TextChoices):
    """Where a recipe stands in a case. A case lists its recipes in this order.

    A keeper that is proposed or hidden stands as any member would.
    """

    KEEPER = "keeper", _("Keeper")
    PENDING = "pending", _("To decide")
    LOOKALIKE = "lookalike", _("Lookalike")
    HIDDEN = "hidden", _("Hidden")
    EXEMPT = "exempt", _("Exempt")
    CLEARED = "cleared", _("Not spam")
    LEFT = "left", _("No longer in this case")


UNDECIDED = (State.PENDING, State.LOOKALIKE)


class Action(models.TextChoices):
    HIDE = "hide", _("Hid")
    DISMISS = "dismiss", _("Marked as not spam")
    KEEP = "keep", _("Chose another keeper")
    SKIP = "skip", _("Skipped")
    NOTE = "note", _("Added a note")
    UNFOLD = "unfold", _("Unfolded in search")
    EXEMPT = "exempt", _("Exempted an author")
    WATCH = "watch", _("Watched an author")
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
    REFERRED = "referred", _("A person asked for a look.")
    REVISED = "revised", _("Its recipes were judged anew.")


VERDICTS = (Role.HIDDEN, Role.CLEARED)
