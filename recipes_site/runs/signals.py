from django.dispatch import Signal

# Sent with `run` when it is published or restored. On a small site that is inside the transaction,
# which a receiver's error undoes. On a large one a job sends it afterwards, again if that fails.
# So a receiver takes the recipes lock itself, a short step at a time.
run_published = Signal()
