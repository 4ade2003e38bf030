"""The few Redis keys that services share. All others begin with the name of their one owner."""

FORMAT_KEY = "poque:format"
# Replaced by a restore, so that cursors from before it are known for what they are. Absent means 1.
EPOCH_KEY = "poque:epoch"
# The gateway's hash from id to poque.v1.Account. A backup counts it, and a restore wants it unused.
ACCOUNTS_KEY = "gateway:accounts"
# The gateway's list of the id of each account that it renamed, retired, merged or erased, in the same write.
ACCOUNT_CHANGES_KEY = "gateway:account-changes"
# Finished hands on their way from the tables to the archive: a list of HandRecords.
HANDS_KEY = "hands"
# What has left Redis for the archive: a hash from id to a poque.v1.Tournament with only its state and its
# count of hands, and a hash from a list's key to how many of its lines.
MOVED_TOURNAMENTS_KEY = "tournament:moved"
MOVED_LINES_KEY = "tournament:moved-lines"
# Counts changes to tournaments that were over. A backup during which it rises is taken again.
LATE_CHANGES_KEY = "tournament:late-changes"
# The tournament service's hash from id to poque.v1.Tournament. It tells how many hands there should be.
SUMMARIES_KEY = "tournament:summaries"
# The tournament service's marks of how far it has rated and upgraded its results. An empty platform has them.
RATED_KEY = "tournament:rated"
RESULTS_UPGRADED_KEY = "tournament:results-upgraded"
# The crews of house bots for which a runner has been asked, each with when: for `poque status`.
UNRUN_CREWS_KEY = "tournament:unrun-crews"
# There while a tournament's clock runs. Only then must heartbeats outlast a restart of Redis.
CLOCKS_RUN_KEY = "presence:clocks-run"


def probe_key(given: str) -> str:
    """There while `poque status` calls the gateways with this pass."""
    return f"presence:probe:{given}"
