from django.urls import include, path, re_path
from django.views.generic import RedirectView

from recipes_site.api.v1 import api
from recipes_site.api.views import access, reference

pages = [
    path("docs/", reference.reference, name="docs"),
    path("tokens/", access.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", access.revoke, name="revoke"),
]

urlpatterns = [
    path("", include((pages, "api"))),
    path("v1/", RedirectView.as_view(pattern_name="api:docs")),
    path("v1/", api.urls),
    re_path("^v1/", reference.no_such_operation),
]
