from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class LabConfig(AppConfig):
    name = "recipes_site.lab"
    verbose_name = _("Lab")
