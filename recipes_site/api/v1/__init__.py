"""Version 1 of the API: a module of schemas and operations for each topic."""

from ninja import NinjaAPI

from recipes_site.api.v1 import cases, checks, feeds, recipes, runs, search
from recipes_site.api.v1.errors import handle_errors

api = NinjaAPI(title="niban", version="1", urls_namespace="api-v1", docs_url=None)
handle_errors(api)
for topic in (recipes, checks, search, cases, feeds, runs):
    api.add_router("", topic.router)
