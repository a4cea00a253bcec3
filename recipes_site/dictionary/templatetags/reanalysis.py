from django import template

from recipes_site.dictionary.reanalysis import reanalysis_progress

register = template.Library()
register.simple_tag(reanalysis_progress)
