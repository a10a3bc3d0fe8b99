"""Every judgement about a file is made here. The readers beside this folder only parse.

`formats` recognises the format. For a table, `separators`, `header`, `counts`, `columns` and
`numbers` follow in that order, and `square` finds a matrix's labels. Where a second reading fits
the whole file, `questions` refuses it and names the options that settle it.
`notices` only warns.
"""
