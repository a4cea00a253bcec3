from django.urls import path

from recipes_site.jobs import views

app_name = "jobs"
urlpatterns = [path("", views.jobs, name="list")]
