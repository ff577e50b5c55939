"""Reading a game file, and the sheets that it describes. Nothing here plays a fight.

Start at `game_file.py`, which is all that a file can say, and `reading.py`, which reads one.
"""
