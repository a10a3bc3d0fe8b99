"""Judgements about what a file leaves open. The readers beside this folder follow its format.

`formats` recognises the format. For a table, `separators`, `header`, `counts`, `columns` and
`numbers` follow in that order. `square` finds a matrix, and `matrix` its meaning. Where a second
reading fits the whole file, `questions` refuses it and names the options that settle it.
`notices` only warns.
"""
