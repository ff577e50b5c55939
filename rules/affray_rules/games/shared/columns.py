"""Summary columns for games with attacks, armor, nerve, magic and experience."""

from affray_rules.engine.columns import Column

STOPPED = Column("stopped", "stopped")
HITS, MISSES = Column("hits", "hits"), Column("misses", "misses")
NERVE = Column("nerve", "held", out_of="broke")
MAGIC, EXPERIENCE = Column("magic", "magic"), Column("xp", "experience")
