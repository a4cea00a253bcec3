from django.urls import URLPattern, path

from recipes_site.runs.services import Matcher
from recipes_site.runs.views import browse, control


def run_urls(match: Matcher) -> tuple[list[URLPattern], str]:
    """For `include`. Search lies above runs, so the root hands its matcher down."""
    return [
        path("", control.history, name="list"),
        path("new/", control.start, {"match": match}, name="start"),
        path("settings/", control.configure, name="settings"),
        path("<int:pk>/", control.detail, name="detail"),
        path("<int:pk>/cancel/", control.cancel, name="cancel"),
        path("<int:pk>/retry/", control.retry, {"match": match}, name="retry"),
        path("<int:pk>/publish/", control.publish, name="publish"),
        path("<int:pk>/restore/", control.restore, name="restore"),
        path("<int:pk>/groups/", browse.groups, name="groups"),
        path("<int:pk>/groups/<int:number>/", browse.group, name="group"),
        path("<int:pk>/clusters/<int:number>/", browse.cluster, name="cluster"),
    ], "runs"
