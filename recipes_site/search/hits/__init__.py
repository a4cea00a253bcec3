"""From a query to the ranked recipes that match it."""
