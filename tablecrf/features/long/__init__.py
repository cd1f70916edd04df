"""A long Grid comes in, and an abridged one goes out, so that the model reads only the rows that need it.

Features cost a hundred times as much as parsing, and nearly every row of a long table is a record like its
neighbours. So one pass by columns finds the other rows. They are kept, with their surroundings and both ends
of the table. Each run of records between them is folded into one row that holds its sums, so that a total
still adds up. The pass labels nothing: a row that it keeps without need only costs time.

    shortening  the steps
    columns     what sort of thing each cell holds, and its figure
    odd_rows    the rows that differ from their neighbours in shape, style or words
    sums        the rows that could be a sum
    abridged    the result, and the way back from its labels to those of the whole grid

All but `abridged` use numpy, which is slow to import, so they are imported only for a long grid.
Their thresholds were chosen by eye, on the corpus's long tables and on generated ones.
"""
