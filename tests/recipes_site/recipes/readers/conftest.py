import io
import zipfile

import pytest

from recipes_site.recipes.readers import Batch, ReadOptions, read


@pytest.fixture
def read_all():
    """Read a path into one batch."""

    def read_all(path, **options):
        whole = Batch()
        for batch in read(path, ReadOptions(**options)):
            whole.records += batch.records
            whole.places += batch.places
            whole.rejections += batch.rejections
            whole.bytes_read += batch.bytes_read
        return whole

    return read_all


@pytest.fixture
def load(tmp_path, monkeypatch, read_all):
    """Save text or bytes under a name in the current folder, and read it."""
    monkeypatch.chdir(tmp_path)

    def load(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_all(name, **options)

    return load


@pytest.fixture
def zipped():
    def zipped(members):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items() if isinstance(members, dict) else members:
                archive.writestr(name, content)
        return buffer.getvalue()

    return zipped
