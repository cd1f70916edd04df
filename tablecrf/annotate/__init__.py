"""The local page on which a person corrects labels."""
