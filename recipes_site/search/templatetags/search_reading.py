from django import template

from recipes_site.search.views.address import Address

register = template.Library()


@register.filter
def asking(address: Address, words: str) -> str:
    """The URL of a search for other words, with the same filters and view."""
    return address.opening(view=address.view).but(q=words).url
