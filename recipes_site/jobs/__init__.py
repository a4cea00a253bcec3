"""The one job runner: claim, heartbeat, retry and give up, in a quick lane and a long one."""
