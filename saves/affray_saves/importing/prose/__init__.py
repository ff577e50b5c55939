"""The one reader of a stat block's prose, which turns traits and actions into abilities.

It accounts for every word. A clause is played only if it is understood to its end, and whatever is
left over becomes the ability's `note`. If that could change a fight, it is marked `unplayed`. So a
wording that nobody foresaw gives a reminder, and not a wrong result.

`abilities` is the way in. For an action, `gates` finds its roll, and `sentences` reads what follows
with the clauses of `damage` and `conditions`.
"""
