"""What a site is told: by the feed, and by webhooks."""
