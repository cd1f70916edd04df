"""A page's style sheets come in, and how each element looks goes out.

Hidden text must stay out of a cell, and bold, colour and indentation tell what a row is. Both are mostly set
by style sheets. `stylesheets` cuts sheets into rules, `rule_index` and `selectors` match them, `cascade`
ranks the matches, and `computed` works out the result. `conditions` answers `@media` and `@supports`,
`validity` drops what a browser would refuse, and `hiding` knows the ways to hide text.
"""
