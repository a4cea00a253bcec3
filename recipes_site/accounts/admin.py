from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from recipes_site.accounts.models import User

admin.site.site_header = admin.site.site_title = "niban"
# Roles take the place of groups.
admin.site.unregister(Group)


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    list_display = ("username", "role", "is_active", "last_login")
    list_filter = ("role", "is_active")
    search_fields = ("username",)
    filter_horizontal = ()
    fieldsets = [(None, {"fields": ("username", "password", "role", "is_active")})]
    add_fieldsets = ((None, {"fields": ("username", "role", "password1", "password2")}),)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # An admin who could demote themselves could leave the site without one.
        return ["role", "is_active"] if obj == request.user else []

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """Logins are deactivated instead, so that the history keeps saying who did what."""
        return False
