"""What an edit of the dictionary costs, against re-analysing every recipe.

    python -m benchmarks.dictionary

It imports the English corpora into a throwaway home, and does the background job in this process.
"""

import time

from benchmarks.data.corpora import ENGLISH, data_path
from benchmarks.harness.installation import installation
from benchmarks.harness.measuring import best_time, print_table
from food_db.concepts import Category
from food_db.edits.edit import Edit
from recipes_site import cli

EDITS = {
    "add a spelling": Edit(Category.INGREDIENT, "pork", added=("hog",)),
    "add a concept": Edit(Category.DISH, "delight", "ディライト"),
    "change the density of sugar": Edit(Category.SEASONING, "sugar", density=0.9),
}


def measure() -> None:
    from recipes_site.dictionary.models import Reanalysis
    from recipes_site.dictionary.reanalysis import reanalysis_progress, reanalysis_step
    from recipes_site.dictionary.services import edits_save
    from recipes_site.recipes.dictionary import site_dictionary
    from recipes_site.recipes.models import StoredAnalysis

    def catch_up() -> tuple[int, float, float]:
        wall, cpu = time.perf_counter(), time.process_time()
        while reanalysis_step():
            pass
        return reanalysis_progress().redone, time.perf_counter() - wall, time.process_time() - cpu

    rows = []
    for name, edit in EDITS.items():
        saving, _ = best_time(lambda edit=edit: edits_save(edits={0: edit}), repeats=1)
        rows.append((name, saving, *catch_up()))
    StoredAnalysis.objects.update(dictionary_version="an earlier release")
    Reanalysis.objects.all().delete()
    rows.append(("upgrade", "", *catch_up()))
    header = ["change", "saving, s", "recipes redone", "background, s", "its CPU time, s"]
    print_table(f"{StoredAnalysis.objects.count():,} recipes", header, rows)
    print(f"\nChecking for edits: {1000 * best_time(site_dictionary, 100)[0]:.2f} ms")


def main() -> None:
    with installation():
        if cli.main(["import", *(str(data_path(name)) for name in ENGLISH)]):
            raise SystemExit("The import failed.")
        measure()


if __name__ == "__main__":
    main()
