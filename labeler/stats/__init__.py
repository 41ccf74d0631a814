"""The statistics: arrays in, arrays out. `docs/method.md` follows these modules line by line."""
