"""How other apps keep in step with the recipes. Each signal is sent with a batch of them."""

from django.dispatch import Signal

# Sent before the write, so that slow work holds no lock and can run beside the batch before.
# A receiver may be on another thread, and must not use the database. It gets:
#   records     list[Record], each recipe as it will be stored
#   analysis    Analysis, a row for each recipe
#   dictionary  Dictionary, which made the analysis
#   reading     Reading, which it was made from
recipes_analysed = Signal()

# The other two are sent inside the transaction that writes, and under `services.recipes_lock`.
# A receiver's writes commit with the recipes, and its error undoes both.

# Sent after recipes are added, updated or analysed again, with the first three of those and:
#   pks       list[int], in the order of the records
#   added     set[int], the pks that are new
#   changed   set[int], the pks, not new, whose title, ingredients or directions really changed
#   prepared  dict, what each receiver of `recipes_analysed` returned, by that receiver
recipes_saved = Signal()

# Sent before recipes are deleted, with `pks`, a list[int].
recipes_deleting = Signal()
