"""`tablecrf review`: a program is shown a table and names its rows' labels, which go into a corpus.

`make_question` and `parse_answer` are plain functions, for scripts. `documents` finds the tables to ask
about, `lines` makes an answer a line of `labels.jsonl`, and `command` runs the program.
"""

from tablecrf.review.answer import parse_answer
from tablecrf.review.question import Question, make_question

__all__ = ["Question", "make_question", "parse_answer"]
