"""Running an installation: probes, metrics, logs, diagnosis, backup and restore."""
