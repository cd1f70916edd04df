"""Tables come in, and SQL goes out: as a script, or straight into a database."""
