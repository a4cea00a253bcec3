"""How other apps keep in step with the recipes.

Both signals are sent with a batch of recipes, inside the transaction that writes them and under
`services.recipes_lock`. A receiver's writes commit with the recipes, and its error undoes both.
"""

from django.dispatch import Signal

# Sent after recipes are added, updated or analysed again, with:
#   pks       list[int]
#   records   list[Record], the whole stored state of each recipe, in the order of pks
#   analysis  Analysis, a row for each recipe, in the order of pks
#   added     set[int], the pks that are new
#   changed   set[int], the pks, not new, whose title, ingredients or directions really changed
recipes_saved = Signal()

# Sent before recipes are deleted, with `pks`, a list[int].
recipes_deleting = Signal()
