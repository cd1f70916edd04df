"""More training examples made from the labelled ones, for the shapes that corpora are short of."""
