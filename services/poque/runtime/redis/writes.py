"""A list of writes as a Lua script's last arguments, for a script that checks first and writes last."""

from collections.abc import Iterable

Word = str | bytes | int | float
# A Redis command of fewer than 7,000 words, such as ("HINCRBY", key, field, 5).
Write = tuple[Word, ...]

# Defines run_writes(at), which runs the writes that begin at ARGV[at].
RUN_WRITES = """
local function run_writes(at)
  local last = #ARGV
  while at <= last do
    local words = tonumber(ARGV[at])
    redis.call(unpack(ARGV, at + 1, at + words))
    at = at + words + 1
  end
end
"""


def words_of(writes: Iterable[Write]) -> list[Word]:
    """Each write as its length and its words."""
    words: list[Word] = []
    for write in writes:
        words += (len(write), *write)
    return words
