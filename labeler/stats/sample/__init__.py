"""Which rows were asked, with what chance, and what they count for."""
