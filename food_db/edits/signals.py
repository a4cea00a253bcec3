from django.dispatch import Signal

# Sent at the end of the transaction that changes the edits. A receiver's error undoes the change.
dictionary_changed = Signal()
