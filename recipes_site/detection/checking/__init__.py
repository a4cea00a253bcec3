"""A few recipes against a whole site, without a run. The site may be a database, or in memory."""
