"""What to do next: picking, checking, stopping, and the forecast."""
