from benchmarks.reading import misread_amounts


def test_amounts_are_read_as_labelled(shared):
    total, wrong = misread_amounts()
    assert len(wrong) <= 0.03 * total, wrong
