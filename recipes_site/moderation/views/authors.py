from django.contrib import messages
from django.db.models import Count, Prefetch, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from recipes_site.accounts.decorators import UserRequest, moderator_required
from recipes_site.moderation.cases.loading import exemptions
from recipes_site.moderation.cases.queue import CaseFilter, cases_matching
from recipes_site.moderation.choices import CaseStatus
from recipes_site.moderation.decisions import author_exempt
from recipes_site.moderation.forms import AuthorForm, FilterForm, NoteForm
from recipes_site.moderation.history.overview import top_reposters
from recipes_site.moderation.models import Member
from recipes_site.moderation.views import cleaned, page_of, refusal_shown
from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe

_MEMBERS_LISTED = 12


@moderator_required
@require_safe
def authors(request: UserRequest) -> HttpResponse:
    context = {
        "reposters": list(top_reposters(50)),
        "exemptions": exemptions().select_related("user").order_by("author"),
    }
    return render(request, "moderation/authors.html", context)


@moderator_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def author(request: UserRequest) -> HttpResponse:
    if not (form := AuthorForm(request.GET)).is_valid():
        return redirect("moderation:authors")
    named = form.cleaned_data
    sources = Recipe.objects.filter(author=named["author"]).values_list("source", flat=True)
    named["source"] = named["source"] or sources.order_by("source").first() or DEFAULT_SOURCE
    if request.method == "POST":
        with refusal_shown(request):
            author_exempt(user=request.user, **named, **cleaned(NoteForm(request.POST)))
        return redirect(request.get_full_path())

    exemption = exemptions().filter(**named).select_related("user").first()
    counts = Recipe.objects.filter(**named).aggregate(
        recipes=Count("*"), hidden=Count("pk", filter=Q(hidden=True))
    )
    if not counts["recipes"] and not exemption:
        messages.error(request, _("No recipe has the author “%(author)s”.") % named)
        return redirect("moderation:authors")
    listed = Member.objects.select_related("recipe").in_order()[: 1 + _MEMBERS_LISTED]
    cases = (
        cases_matching(CaseFilter(status="", **named))
        .exclude(status=CaseStatus.GONE)
        .order_by("-pending", "-size", "pk")
        .prefetch_related(Prefetch("members", listed, to_attr="listed"))
    )
    context = {
        **named,
        "counts": counts,
        "open": cases.filter(status=CaseStatus.OPEN).count(),
        "exemption": exemption,
        "page": page_of(request, cases, 20),
        "listed": _MEMBERS_LISTED,
        "form": FilterForm(named),
    }
    return render(request, "moderation/author.html", context)
