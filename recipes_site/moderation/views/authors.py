from django.contrib import messages
from django.db.models import Count, F, Max, OuterRef, Q, Subquery
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from recipes_site.accounts.decorators import UserRequest, moderator_form, moderator_page
from recipes_site.accounts.pages import cleaned, page_of, refusal_shown
from recipes_site.moderation.authors.actions import author_hide, author_watch, recipes_to_hide
from recipes_site.moderation.authors.records import (
    author_decisions,
    author_records,
    authors_ranked,
    timeline_of,
    watches,
)
from recipes_site.moderation.cases.loading import exemptions
from recipes_site.moderation.cases.queue import CaseFilter, cases_matching
from recipes_site.moderation.choices import Action, CaseStatus, State
from recipes_site.moderation.decisions import author_exempt
from recipes_site.moderation.forms import AuthorForm, FilterForm, HideAuthorForm, NoteForm
from recipes_site.moderation.models import Member
from recipes_site.moderation.templatetags.moderation import author_url
from recipes_site.recipes.models import Recipe

_LISTED = 10  # cases, and decisions


@moderator_page
def authors(request: UserRequest) -> HttpResponse:
    context = {
        "page": page_of(request, authors_ranked(), 25),
        "watches": watches().select_related("user").order_by("author"),
        "exemptions": exemptions().select_related("user").order_by("author"),
    }
    return render(request, "moderation/authors.html", context)


@moderator_form
def author(request: UserRequest) -> HttpResponse:
    if not (form := AuthorForm(request.GET)).is_valid():
        return redirect("moderation:authors")
    name = form.cleaned_data["author"]
    if request.method == "POST":
        given = {"author": name, "user": request.user, **cleaned(NoteForm(request.POST))}
        with refusal_shown(request):
            if request.POST.get("action") == Action.WATCH:
                author_watch(**given)
            else:
                author_exempt(source=form.cleaned_data["source"], **given)
        return redirect(request.get_full_path())

    record, decisions = author_records([name])[name], author_decisions(name)
    if not (record.recipes or record.exempt or record.watched):
        messages.error(request, _("No recipe has the author “%(author)s”.") % {"author": name})
        return redirect("moderation:authors")
    recipes = Recipe.objects.filter(author=name)
    sources = recipes.values("source").annotate(
        recipes=Count("*"), hid=Count("pk", filter=Q(hidden=True))
    )
    cases = cases_matching(CaseFilter(status="", author=name)).exclude(status=CaseStatus.GONE)
    waiting = Member.objects.filter(
        recipe=OuterRef("pk"), state=State.PENDING, case__status=CaseStatus.OPEN
    )
    posts = recipes.annotate(open_case=Subquery(waiting.values("case")[:1]))
    theirs = Member.objects.filter(case=OuterRef("pk"), recipe__author=name)
    titles = theirs.order_by("recipe").values("recipe__title")
    timeline = timeline_of(recipes)
    context = {
        "author": name,
        "record": record,
        "sources": sources.order_by("source"),
        "exemptions": {e.source: e for e in exemptions().filter(author=name)},
        "watch": watches().filter(author=name).first(),
        "timeline": timeline,
        "busiest": max((period.posts for period in timeline), default=0),
        "page": page_of(request, posts.order_by(F("posted_at").desc(nulls_last=True), "-pk"), 20),
        "open": cases.filter(status=CaseStatus.OPEN).count(),
        "cases": cases.annotate(title=Subquery(titles[:1])).order_by("-pending", "-pk")[:_LISTED],
        "case_count": cases.count(),
        "decisions": decisions[:_LISTED],
        "decision_count": decisions.count(),
        "form": FilterForm({"author": name}),
    }
    return render(request, "moderation/author.html", context)


@moderator_form
def hide_author(request: UserRequest) -> HttpResponse:
    if not (form := AuthorForm(request.GET)).is_valid():
        return redirect("moderation:authors")
    name = form.cleaned_data["author"]
    recipes = recipes_to_hide(name)
    sources = recipes.values_list("source").annotate(n=Count("*")).order_by("source")
    if request.method == "POST":
        chosen = [source for source, _count in sources if source in request.POST.getlist("source")]
        posted = cleaned(HideAuthorForm(request.POST))
        with refusal_shown(request):
            author_hide(author=name, user=request.user, sources=chosen, **posted)
        return redirect(author_url("", name))

    context = {
        "author": name,
        "record": author_records([name])[name],
        "sources": sources,
        **recipes.aggregate(count=Count("*"), last_recipe=Max("pk")),
        "newest": recipes.order_by("-pk")[:20],
    }
    return render(request, "moderation/hide_author.html", context)
