"""Finds near-duplicate spam among recipes, in Japanese and English."""

from niban.checking import Check, Index, Match
from niban.inputs import Recipes, Settings
from niban.scanning import Case, Member, Scan, scan
from niban.site import open
from recipes_site.errors import UserError

__all__ = [
    "Case",
    "Check",
    "Index",
    "Match",
    "Member",
    "Recipes",
    "Scan",
    "Settings",
    "UserError",
    "open",
    "scan",
]
