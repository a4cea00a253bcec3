"""What a site's users say is spam."""
