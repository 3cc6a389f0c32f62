"""Saving, changing and recalling memories. Every way in calls `service`."""
