"""Both are sent inside the transaction, once visibility and the cases have been written."""

from django.dispatch import Signal

# With `cases`: the keys of those that were not open before, and now are.
cases_opened = Signal()
# With `decision`: a verdict, a choice of keeper, an exemption, or the undoing of any decision.
decision_made = Signal()
