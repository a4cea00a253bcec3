"""The table of edits. It is an app of its own because databases and backups know it as one."""
