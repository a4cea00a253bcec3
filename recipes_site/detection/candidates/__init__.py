"""The few pairs that are worth comparing, found in linear time."""
