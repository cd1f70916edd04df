"""Columns of text come in, and each goes out with one type and its values. Start at `infer.type_columns`.

A cell alone is often ambiguous: `1.234` may be a thousand, and `03/04/2020` March or April. So a type is
decided for a whole column, and where the column does not settle it, by the rest of the table.

    infer         the steps, for the columns of one table
    cells         a column's distinct texts, without their marks
    reading       which type the texts have; then `numbers`, `dates` or `stored` reads them
    decimal_mark  whether the point or the comma is the decimal mark
    codes         digits that are no quantity, and brackets that are no minus
    evidence      what the header, the other columns and the language say
    document      what the document's other tables say
    retyping      reads columns of a finished table again, in types that were decided elsewhere
"""
