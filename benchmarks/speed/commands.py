"""The commands whose work depends on the number of recipes, each as a whole process."""

from html import escape
from pathlib import Path

from msgspec.structs import replace

from benchmarks.speed.figures import Measured
from benchmarks.speed.site import empty_site
from benchmarks.speed.workload import Workload
from recipes_site.lab.engine.parameters import MODES

TITLE = "Commands, as whole processes"
_LINKS_A_PAGE = 50


def measure(work: Workload) -> Measured:
    site, importing, reclustering = work.loading
    cost, output = site.command_cost, work.path("output")
    rensa = ("-m", "benchmarks.peers.minhash", "rensa", work.language, work.file)
    peer = site.python_cost(*rensa, repeats=2)
    scanning = cost("scan", work.file, "--output", output, repeats=2)
    yield "scan", scanning.beside("rensa", peer.seconds)
    yield "scan, reposts of one recipe", cost("scan", _reposts(work), "--output", output)
    yield "evaluate", cost("evaluate", _pairs(work), work.file)
    yield "analyze, a tenth of the titles", cost("analyze", *(r.title for r in work.drafts))
    yield "import", importing
    yield "import, unchanged", cost("import", work.file)
    yield "recluster", reclustering
    yield "check, a tenth as many drafts", cost("check", work.drafts_file)
    yield "search", cost("search", work.query)
    yield "export", cost("export")
    yield "export --cases", cost("export", "--cases")
    yield "backup", cost("backup", work.path("backup"))
    yield "restore", empty_site(work.parent).command_cost("restore", work.path("backup"))
    for mode in MODES:
        yield f"cluster --mode {mode}", cost("cluster", work.file, "--mode", mode)
    yield "knowledge categories", cost("knowledge", "categories", "--output", output)
    yield "knowledge anchors", cost("knowledge", "anchors", _pages(work), "--output", output)


def _reposts(work: Workload) -> Path:
    recipe = work.records[0]
    posts = (replace(recipe, id=str(n), title=f"{recipe.title} {n}") for n in range(work.size))
    return work.write_recipes("reposts", posts)


def _pairs(work: Workload) -> Path:
    planted = (each for each in work.generated[: work.size] if each.copy_of)
    path = work.path("pairs.csv")
    path.write_text("a,b,label\n" + "".join(f"{e.copy_of},{e.record.id},copy\n" for e in planted))
    return path


def _pages(work: Workload) -> Path:
    """A folder of HTML pages that between them link to every recipe."""
    links = [f'<a href="https://example.com/{r.id}">{escape(r.title)}</a>' for r in work.records]
    (folder := work.path("pages")).mkdir()
    for start in range(0, len(links), _LINKS_A_PAGE):
        page = "\n".join(['<meta charset="utf-8">', *links[start : start + _LINKS_A_PAGE]])
        (folder / f"{start}.html").write_text(page, "utf-8")
    return folder
