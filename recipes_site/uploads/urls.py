from django.urls import path

from recipes_site.uploads import views

app_name = "uploads"
urlpatterns = [
    path("", views.uploads, name="list"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/confirm/", views.confirm, name="confirm"),
    path("<int:pk>/undo/", views.undo, name="undo"),
    path("<int:pk>/discard/", views.discard, name="discard"),
]
