"""From labelled rows to typed tables. Pure functions, in this order:

blocks, stacks    where one table ends and the next begins
drafting          outline, groups, header and folding give a Draft: columns of text
nested            new columns from tables inside cells
finishing         reshaping, names, column types, marks, the key and the self-check give a Table
"""
