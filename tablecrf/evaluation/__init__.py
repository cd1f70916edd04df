"""Measures a model against labelled tables.

The examples of a corpus come in, and a `Report` goes out. `predictions` asks the model and two rule-based
baselines about each table, `metrics` scores the answers, and `report` lays the scores out. `validation` runs
these steps, for one model or over folds. A fold never splits a group, such as a site, because tables of one
site look alike and would flatter the model. `estimators` offers the same parts to scikit-learn.

Right labels do not make right records, so `records` also checks the final tables against `facts` about them.
"""
