from django.contrib import admin
from django.urls import include, path

from recipes_site.accounts.views import admin_login
from recipes_site.runs.urls import run_urls
from recipes_site.search.hits.matching import query_matches

urlpatterns = [
    path("", include("recipes_site.search.urls")),
    path("", include("recipes_site.accounts.urls")),
    path("moderation/", include("recipes_site.moderation.urls")),
    path("check/", include("recipes_site.checks.urls")),
    path("runs/", include(run_urls(query_matches))),
    path("dictionary/", include("recipes_site.dictionary.urls")),
    path("uploads/", include("recipes_site.uploads.urls")),
    path("lab/", include("recipes_site.lab.urls")),
    path("jobs/", include("recipes_site.jobs.urls")),
    path("api/webhooks/", include("recipes_site.webhooks.urls")),
    path("api/", include("recipes_site.api.urls")),
    path("admin/login/", admin_login),
    path("admin/", admin.site.urls),
    path("i18n/", include("django.conf.urls.i18n")),
    path("", include("recipes_site.operations.urls")),
]
