from django.dispatch import Signal

# Sent inside the transaction, with `cases`: the keys of those that were not open before.
cases_opened = Signal()
