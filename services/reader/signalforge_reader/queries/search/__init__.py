"""Search over briefs and stories.

`terms` reads the query, `index` asks Postgres, `forgiving` decides what to ask when the words as
typed find nothing, and `ranking` orders what was found.
"""

from signalforge_reader.queries.search.index import Index, Match
from signalforge_reader.queries.search.ranking import Result, rank
from signalforge_reader.queries.search.results import Answer, answer, find, matches

__all__ = ["Answer", "Index", "Match", "Result", "answer", "find", "matches", "rank"]
