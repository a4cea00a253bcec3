from django.dispatch import Signal

# Sent with `run` when it is published or restored, inside that transaction and under the recipes
# lock. A receiver's writes commit with the publication, and its error undoes both.
run_published = Signal()
