"""Recipes in, cases out. Plain functions: no ORM and no Celery."""
