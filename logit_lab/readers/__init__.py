"""From a file's bytes to a typed table to a data set, for uploads, pasted cells and the CLI.

Every row is accounted for, an ambiguous file is an error that names the option that settles it,
and a typed cell keeps its type.
"""
