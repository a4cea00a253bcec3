from django.urls import path

from recipes_site.lab import views

app_name = "lab"

urlpatterns = [
    path("", views.start, name="start"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/delete/", views.delete, name="delete"),
    path("results/<int:pk>.json", views.download, name="download"),
]
