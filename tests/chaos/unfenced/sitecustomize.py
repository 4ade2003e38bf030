"""On a table replica's PYTHONPATH, this switches fencing off, to show that the checker notices."""

import sys

if sys.orig_argv[-2:] == ["serve", "table"]:
    from poque.runtime.cluster import leases
    from poque.runtime.journal import store

    check = "then return false end"
    assert store._COMMIT.count(check) == 1
    store._COMMIT = store._COMMIT.replace(check, "then end")
    leases.Leases.taken = lambda self: set()
