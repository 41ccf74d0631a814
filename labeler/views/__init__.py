"""Results as programs and notebooks get them: the plain data, with the ways to show it."""
