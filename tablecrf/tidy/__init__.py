"""A table whose structure is settled comes in, and goes out as an analyst would have cleaned it.

The default reading is faithful: `12 kg` stays text. This package interprets, and only when an option asks.
Each step takes a table and gives a table, in its form as a `Draft`, whose cells are still text. So what a
step uncovers is typed, named and checked like any other column. `steps.shape` lists the steps.

    grammar, units   what one cell says: sign, currency, number, magnitude, unit, flag, second value
    letters          whether the `m` or `K` of a column is a unit, a magnitude or part of a code
    columns          whether a whole column is numbers or dates, and what goes beside it
    cells            `--na`, footnote numbers, struck-out text, list items and the alt texts of pictures
    filling          ditto marks, and blanks that mean "as above"
    folded           a list that is printed in blocks side by side
    naming           unnamed columns and repeated headers
    unpivot, flags   `--unpivot` and `--flags`
    hint             the line in the closing summary that recommends `--tidy`

Nothing is thrown away: what comes off a cell goes to its column's unit, to a column beside it, or to the
table's marks. Each step notes what it did on the column that it changed.
"""
