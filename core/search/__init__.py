"""Tree search in tgrep's language."""

from nestnp.core.search.matches import Match, count, search
from nestnp.core.search.syntax import PatternError

__all__ = ["Match", "PatternError", "count", "search"]
