"""Where an audit stands, as plain data, and how that is filled."""
