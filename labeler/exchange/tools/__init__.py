"""Label Studio, Prodigy and doccano: blind tasks out, and their own exports back in."""
