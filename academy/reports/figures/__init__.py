"""What the reports count. Nothing here knows of requests or HTML."""
