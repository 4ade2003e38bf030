"""For how many machines a commit waits."""

from poque.runtime.journal.gathering import Gathering


def wanted_while_ten_tables_act(every_ms):
    gathering, wanted = Gathering(), []
    for now_ms in range(0, 20 * every_ms, every_ms):
        wanted.append(gathering.wanted(now_ms))
        gathering.note("0123456789")
    return gathering, wanted


def test_it_waits_for_half_of_the_brisk_tables_until_they_stop():
    gathering, wanted = wanted_while_ten_tables_act(every_ms=10)
    assert (wanted[0], wanted[-1], gathering.wanted(1000)) == (0, 5, 0)


def test_after_a_wait_in_vain_it_waits_for_fewer_and_for_a_few_not_at_all():
    gathering, _ = wanted_while_ten_tables_act(every_ms=10)
    gathering.note("0123")
    assert gathering.wanted(191) == 4
    gathering.note("012")
    assert gathering.wanted(192) == 0


def test_it_never_waits_for_people():
    _, wanted = wanted_while_ten_tables_act(every_ms=500)
    assert not any(wanted)
