"""What each level needs, and what it brings."""

from bisect import bisect_right

# The text prints 1,500 for level 7, below level 6. The others are the base table divided by
# three, which gives 15,000.
EXPERIENCE = (
    *(0, 333, 1_000, 2_333, 5_000, 8_333, 15_000, 23_333, 33_333, 46_666, 66_666, 93_333),
    *(133_333, 183_333, 250_000, 333_333, 666_666, 1_333_333, 2_666_666, 5_333_333),
)
# The chance at level 1, the gain a level, and the chance from which gains come every second level.
TO_HIT = {"warrior": (30, 3, 60), "rogue": (25, 2, 56), "mage": (25, 1, 56)}
# Halves of the new level that each choice adds.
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


def base_to_hit(calling: str, level: int) -> int:
    chance, gain, slows_at = TO_HIT[calling]
    reached = 1
    while (reached := reached + (1 if chance < slows_at else 2)) <= level:
        chance += gain
    return chance


def attacks_at(calling: str, level: int) -> int:
    return min(5, 1 + (level - 1) // 3) if calling == "warrior" else 1


def raise_at(level: int, choice: str) -> dict[str, int]:
    return {attribute: halves * level // 2 for attribute, halves in RAISES[choice].items()}
