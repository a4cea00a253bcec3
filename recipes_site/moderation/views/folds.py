from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from recipes_site.accounts.decorators import UserRequest, moderator_form, moderator_page
from recipes_site.accounts.pages import cleaned, page_of, refusal_shown
from recipes_site.moderation.choices import SINGLE_KINDS
from recipes_site.moderation.decisions import RefusedError, recipes_unfold
from recipes_site.moderation.folding import folds_in_search
from recipes_site.moderation.forms import UnfoldForm
from recipes_site.moderation.models import Member
from recipes_site.recipes.models import Recipe


@moderator_page
def folds(request: UserRequest) -> HttpResponse:
    page = page_of(request, folds_in_search(), 50)
    recipes = Recipe.objects.in_bulk([fold["first"] for fold in page])
    rows = [(fold, recipes.get(fold["first"])) for fold in page]
    return render(request, "moderation/folds.html", {"page": page, "rows": rows})


@moderator_form
def fold(request: UserRequest, group: int) -> HttpResponse:
    recipes = Recipe.objects.filter(fold__group=group, fold__apart=False, hidden=False).order_by(
        "pk"
    )
    if request.method == "POST":
        posted, pks = cleaned(UnfoldForm(request.POST)), list(recipes.values_list("pk", flat=True))
        with refusal_shown(request):
            if posted["size"] != len(pks):
                raise RefusedError(_("This fold changed after you opened it, so nothing was done."))
            chosen = [posted["recipe"]] if posted["recipe"] else pks
            recipes_unfold(recipes=chosen, user=request.user, note=posted["note"])
        return redirect("moderation:folds")

    page = page_of(request, recipes, 50)
    if page.paginator.count < 2:
        return redirect("moderation:folds")
    members = Member.objects.filter(recipe=page[0]).exclude(is_past=True)
    context = {
        "page": page,
        "member": members.exclude(case__kind__in=SINGLE_KINDS).order_by("-case").first(),
    }
    return render(request, "moderation/fold.html", context)
