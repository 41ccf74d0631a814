"""From events to labels; leases; who gets which row."""
