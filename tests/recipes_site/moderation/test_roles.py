"""Every URL of the site, as every role. A new page is closed to all but admins until listed."""

import re

import pytest
from django.urls import URLResolver, get_resolver, reverse

from recipes_site.moderation.decisions import case_hide
from tests.support.moderation import decide

ROLES = ("anonymous", "visitor", "moderator", "admin")

# The least role for a URL: that of the first pattern that matches its name.
LEAST_ROLE = {
    r"api:docs|api-v1:(openapi-.*|api-root)": "anonymous",
    r"api-v1:.*": None,  # a token, never a login
    r"admin:(autocomplete|accounts_user_delete|axes_.*_add)": None,  # of no use here
    r"accounts:password": "visitor",
    r"accounts:.*|search:.*|set_language|health|readiness": "anonymous",
    r"moderation:(verifier|trial)": "admin",
    r"moderation:.*|checks:.*|lab:.*": "moderator",
    r".*": "admin",
}
# The same for everyone: on to the one login page, out, or "no such operation".
DOORS = ("/admin/login/", "/admin/logout/", "/logout/", "/api/v1/")


def site_urls(patterns, prefix="/", namespace=""):
    for entry in patterns:
        route = prefix + str(entry.pattern).strip("^$")
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else ""
            yield from site_urls(entry.url_patterns, route, namespace + inner)
        else:
            yield f"{namespace}{entry.name}", route


def is_refused(response):
    login = response.status_code == 302 and "login/" in response["Location"]
    return login or response.status_code in (401, 403)


@pytest.mark.parametrize("role", ROLES)
def test_each_role_reaches_only_its_own_urls(role, client, make_user, case, moderator):
    decision = decide(case_hide, case, moderator, recipes=[case.members.in_order()[1].recipe_id])
    if role != "anonymous":
        client.force_login(make_user("someone", role))
    keys = {"moderation:case": case.pk, "moderation:decision": decision.pk}
    urls = list(site_urls(get_resolver().url_patterns))
    assert ("moderation:queue", reverse("moderation:queue")) in urls

    wrong = []
    for name, route in urls:
        url = re.sub(r"\(\?P<\w+>[^)]*\)|<[^>]+>", str(keys.get(name, 1)), route)
        if url in DOORS:
            continue
        least = next(role for names, role in LEAST_ROLE.items() if re.fullmatch(names, name))
        allowed = least in ROLES[: ROLES.index(role) + 1]
        # What a permitted POST does is for each page's own tests.
        methods = ["GET"] if allowed else ["GET", "POST", "PUT", "PATCH", "DELETE"]
        responses = [client.generic(method, url) for method in methods]
        statuses = [response.status_code for response in responses]
        refusals = {is_refused(r) for r in responses if allowed or r.status_code != 405}
        if refusals != {not allowed} or max(statuses) >= 500:
            wrong.append(f"{name} {url} {statuses}")
    assert not wrong, "\n".join(wrong)
