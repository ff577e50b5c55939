"""What each level needs, and what it brings."""

from bisect import bisect_right

# The experience that each level needs, from level 1 up. The rulebook prints 1,500 for level 7,
# below level 6. Its other figures are the base table divided by three, which gives 15,000.
EXPERIENCE = (
    *(0, 333, 1_000, 2_333, 5_000, 8_333, 15_000, 23_333, 33_333, 46_666, 66_666, 93_333),
    *(133_333, 183_333, 250_000, 333_333, 666_666, 1_333_333, 2_666_666, 5_333_333),
)
# For each class: the percentage to hit at level 1, what each level adds, and the percentage from
# which only every second level adds it.
TO_HIT = {"warrior": (30, 3, 60), "rogue": (25, 2, 56), "mage": (25, 1, 56)}
MOST_ATTACKS = 5
LEVELS_AN_ATTACK = 3
# For each choice of raise, what it adds to each attribute, counted in halves of the new level.
RAISES = {
    "st": {"st": 2},
    "con": {"con": 2},
    "lk": {"lk": 4},
    "iq": {"iq": 1},
    "dex": {"dex": 1},
    "chr": {"chr": 1},
    "st+con": {"st": 1, "con": 1},
    "mag": {"mag": 2},
}


def level_for(experience: int) -> int:
    return bisect_right(EXPERIENCE, experience)


def xp_for_next_level(level: int) -> int | None:
    """Return the experience that the level after this one needs, or None if this is the highest."""
    return EXPERIENCE[level] if level < len(EXPERIENCE) else None


def base_to_hit(calling: str, level: int) -> int:
    """Return the percentage to hit that a class has at this level, before any adds."""
    chance, gain, slows_at = TO_HIT[calling]
    level_of_last_gain = 1
    while True:
        level_of_next_gain = level_of_last_gain + (1 if chance < slows_at else 2)
        if level_of_next_gain > level:
            return chance
        chance += gain
        level_of_last_gain = level_of_next_gain


def attacks_at(calling: str, level: int) -> int:
    """Return a class's attacks in a round: one, and for a warrior another every third level."""
    if calling != "warrior":
        return 1
    return min(MOST_ATTACKS, 1 + (level - 1) // LEVELS_AN_ATTACK)


def raise_at(level: int, choice: str) -> dict[str, int]:
    """Return what this choice of raise adds to each attribute, on reaching this level."""
    return {attribute: halves * level // 2 for attribute, halves in RAISES[choice].items()}
