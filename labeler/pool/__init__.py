"""From columns to meaning: ids, groups, models, and what annotators see."""
