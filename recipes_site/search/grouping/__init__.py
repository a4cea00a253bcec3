"""From hits to dishes, their versions and their folded copies."""
