"""From a Grid to the tokens of its rows, and to the measures that tell its kind.

Models store weights by feature name, so a released feature keeps its name and meaning. A new meaning takes
a new name in a new family.
"""
