import pytest

from clustering.matrix_files import MatrixFile
from clustering.streaming import stream_clusters


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "matrix"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def test_bayon_file_as_a_spreadsheet_saves_it(saved):
    text = "\ufeff\r\nr 1\tなす\t2\tsoy sauce\t0.5\r\n\t\t\r\nr2\t\t\r\nr3\tmiso\t1\tmiso\t2\t\r\n"
    file = MatrixFile(saved(text), chunk_rows=2)
    chunks = [(ids, rows.to_csr().toarray().tolist()) for ids, rows in file]
    assert chunks == [(["r 1", "r2"], [[2, 0.5], [0, 0]]), (["r3"], [[0, 0, 3]])]
    assert list(file.columns) == ["なす", "soy sauce", "miso"]


def test_cluto_file_with_an_empty_row(saved):
    file = MatrixFile(saved("3 9 3\n 9 1.5 2 1\n\n2 4\n\n"))
    [(ids, rows)] = file
    assert ids == ["1", "2", "3"]
    assert rows.to_csr().toarray().tolist() == [[1.5, 1], [0, 0], [0, 4]]
    assert list(file.columns) == ["9", "2"]


def test_a_file_is_clustered_a_chunk_at_a_time(saved):
    file = MatrixFile(saved("a\tx\t1\nb\ty\t1\nc\tx\t1\nd\nf\ty\t1\n"), chunk_rows=1)
    assert stream_clusters(chunk.rows for chunk in file).labels.tolist() == [0, 1, 0, 2, 1]


def test_an_empty_file_has_no_chunks(saved):
    assert list(MatrixFile(saved("\n"))) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tx\t1\nb\tx\n", "line 2: expected features and weights"),
        ("a,x,1\n", "line 1: expected features and weights"),
        ("a\tx\t1,5\n", "line 1: a weight is not a number"),
        ("a\tx\tnan\n", "line 1: a weight is NaN"),
        ("a\tx\t1e99\n", "too large"),
        ("3 2 2\n1 1\n", "has 1 rows, but its header says 3"),
        ("a\tなす\t1\n".encode("cp932"), "not UTF-8"),
    ],
)
def test_a_bad_file_names_the_place_and_cause(saved, content, message):
    with pytest.raises(ValueError, match=message):
        list(MatrixFile(saved(content)))
