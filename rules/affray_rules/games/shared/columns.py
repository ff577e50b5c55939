"""Summary columns for games with attacks, armor, nerve, magic and experience."""

from affray_rules.engine.columns import Column

STOPPED = Column("stopped", "stopped")
HITS = Column("hits", "hits")
MISSES = Column("misses", "misses")
NERVE = Column("nerve", "held", out_of="broke")
MAGIC = Column("magic", "magic")
EXPERIENCE = Column("xp", "experience")
