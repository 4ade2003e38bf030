"""What is written beside a tournament's journal, in the same commit, to be read without its machine."""

from poque.runtime.redis.keys import SUMMARIES_KEY

# A hash from id to poque.v1.Tournament, as of its latest event, until it moves to the archive.
SUMMARIES = SUMMARIES_KEY
# A sorted set of all ids by the time of creation, but for those of challenges.
CREATED = "tournament:created"
# Likewise of challenges, which are apart so that no number of them slows the lobby.
CHALLENGES = "tournament:challenges"
# A stream with one Outcome, in the field "outcome", for each start, finish and cancellation.
OUTCOMES = "tournament:outcomes"
# A hash from account to the sum of its ledger.
BALANCES = "tournament:balances"
# How many of the gateway's changes to accounts every tournament and series has heard of.
ACCOUNT_CHANGES_FOLLOWED = "tournament:account-changes-spread"
# A set of "ID STRATEGY" for house bots added to tournaments that are not over. It serves only for warnings,
# and is written after the commit.
ADDED_STRATEGIES = "tournament:added-strategies"


def ledger(account_id: str) -> str:
    """A list of poque.v1.LedgerLine, oldest first. Read it through `Lists`."""
    return f"tournament:ledger:{account_id}"


def record(tournament_id: str) -> str:
    """A list of poque.v1.RecordLine, oldest first. Read it through `Lists`."""
    return f"tournament:record:{tournament_id}"


def adjustment_receipt(derived_id: str) -> str:
    """There for some minutes after an adjustment of a balance, so that a repeat is known."""
    return f"tournament:adjusted:{derived_id}"
