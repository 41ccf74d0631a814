"""The parts of an explanation, each from the labels that the audit has."""
