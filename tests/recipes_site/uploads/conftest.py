import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from recipes_site.uploads.models import Upload
from tests.support.jobs import work_once


def worked(upload):
    work_once("upload")
    upload.refresh_from_db()
    return upload


@pytest.fixture
def send(admin_client):
    """send(name, content) uploads a file, and gives the upload once it is previewed."""

    def send(name, content):
        data = content.encode() if isinstance(content, str) else content
        response = admin_client.post("/uploads/", {"file": SimpleUploadedFile(name, data)})
        assert response.status_code == 302
        return worked(Upload.objects.latest("pk"))

    return send


@pytest.fixture
def post(admin_client):
    """post(upload, "confirm/") submits one of its forms, and lets a worker do what follows."""

    def post(upload, path="", **fields):
        fields = {"version": upload.version, "time_zone": "UTC"} | fields
        response = admin_client.post(upload.get_absolute_url() + path, fields, follow=True)
        assert response.status_code == 200
        worked(upload)
        return response.text

    return post
