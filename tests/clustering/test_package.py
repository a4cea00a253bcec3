import subprocess
import sys

import pytest

import clustering


def test_every_export_resolves():
    assert all(getattr(clustering, name).__name__ == name for name in clustering.__all__)
    assert set(clustering.__all__) <= set(dir(clustering))


def test_unknown_name():
    with pytest.raises(AttributeError, match="no attribute 'KMeans'"):
        _ = clustering.KMeans


def test_plain_functions_load_neither_scikit_learn_nor_django():
    program = (
        "import sys; from clustering import cluster_twice, repeated_bisection;"
        "print({'sklearn', 'django'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
