from django.urls import path

from recipes_site.webhooks import views

app_name = "webhooks"
urlpatterns = [
    path("", views.webhooks, name="list"),
    path("<int:pk>/", views.change_webhook, name="change"),
]
