"""Labels out and in: exports, imports and worklists."""
