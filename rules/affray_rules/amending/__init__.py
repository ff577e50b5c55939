"""Deciding past steps again.

What people chose, and what the dice showed, stand. What the rules made of it is worked out anew.
"""
