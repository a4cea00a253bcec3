from django.contrib import admin

from recipes_site.lab.models import Source


@admin.register(Source)
class SourceAdmin(admin.ModelAdmin):
    list_display = ("name", "kind", "url", "timeout")
