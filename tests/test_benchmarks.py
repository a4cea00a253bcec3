from benchmarks.speed import targets
from benchmarks.speed.figures import Cost


def costs(en, ja):
    """From each language's seconds at the two sizes."""
    times = {("en", 1): en[0], ("en", 10): en[1], ("ja", 1): ja[0], ("ja", 10): ja[1]}
    return {key: Cost(seconds) for key, seconds in times.items()}


def test_growth_names_what_misses_and_ignores_unmeasured_memory():
    figures = {"linear": costs((1, 10), (1, 12))}
    [met] = targets.growth("library", figures)
    assert met[1:] == ("12.0x, linear (ja)", True)
    [missed] = targets.growth("library", figures | {"steep": costs((1, 13), (1, 9))})
    assert missed[1:] == ("13.0x, steep (en)", False)


def test_starting_up_does_not_hide_the_cost_of_japanese():
    figures = {"scan": costs((10, 11), (10, 13)), "import": costs((1, 3), (2, 5))}
    assert [each[1:] for each in targets.japanese(figures)] == [("3.00x", False), ("1.50x", True)]
