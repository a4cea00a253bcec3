"""Documents in, labelled clusters out. Plain functions: no ORM, no Celery."""
