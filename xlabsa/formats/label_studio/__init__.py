"""Label Studio JSON: tasks to import, and its exports."""
