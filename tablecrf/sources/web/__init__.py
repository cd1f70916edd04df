"""What the sources that use HTTP share."""
