"""Each kind of file that monsters come in, and how its entries become blocks.

`finder` walks the files, `json_files` tells one program's JSON from another's, and each other
module is a thin adapter. None of them reads prose.
"""
