"""The rules of a brief, as pure functions of a draft and its materials.

They prove where each sentence, name, date and number came from, and refuse the changes of meaning
that show in a sentence's words. They do not prove that a sentence is a fair reading of its quote.
"""

from signalforge_shared.rules.drafts import check, malformed
from signalforge_shared.rules.evidence import Evidence

__all__ = ["Evidence", "check", "malformed"]
