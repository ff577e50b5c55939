"""What a game file can say, and the sheets that it describes. Nothing here plays a fight."""
