"""Each recipe made ready for comparing, and weighed by what is common on the site."""
