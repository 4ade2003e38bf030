import pytest

from poque.internal.v1.erasure_pb2 import Cast, Erased, Erasure
from poque.internal.v1.table_pb2 import TableCommand
from poque.v1.settings_pb2 import TournamentSettings
from poque.v1.table_pb2 import TableView
from poque.v1.tournament_pb2 import RecordLine
from poque.wire.eraser import Eraser
from tests.tournament.service import Service

X = "Erased member 1"


def eraser(*names, tags=(), others=(), **cast):
    return Eraser(Erasure(account_id="a1", label=X, names=names, tags=tags, others=others), Cast(**cast))


@pytest.mark.parametrize(
    ("name", "text", "erased"),
    [
        (
            "Ann",
            "Ann, Ann Lee and Joann play the Annual cup.",
            f"{X}, Ann Lee and Joann play the Annual cup.",
        ),
        ("Ann Le", "ANN  le's chips, not Ann Lee's", f"{X}'s chips, not Ann Lee's"),
        ("Will", "Will will rebuy.", f"{X} will rebuy."),
        ("José", "Josée and José", f"Josée and {X}"),
        ("李雷", "今天李雷赢了", f"今天{X}赢了"),
        ("a.(b", "a.(b and axxb", f"{X} and axxb"),
        ("member", "A member left.", f"A {X} left."),
        ("2", "Bob takes place 2.", "Bob takes place 2."),
        ("Zed", "Mail Z@x.org, not jo.z@x.org, of place 17.", f"Mail {X}, not jo.z@x.org, of place 17."),
    ],
)
def test_a_mention_is_told_from_other_words(name, text, erased):
    one = eraser(name, tags=["z@x.org", "17"], others=["Ann Lee"])
    assert one.text(text) == one.text(erased) == erased
    assert one.may_be_in(text.encode())


def test_a_namesake_keeps_their_name():
    line = "Ann is put out by Ann."
    assert eraser("Ann", others=["Ann"]).text(line) == line
    both = Eraser(Erasure(label=X, names=["Ann"]), Cast(present=True, entry=1, others={2: "Ann"}))
    lines = [RecordLine(entry=entry, actor="Ann", text="Ann enters.") for entry in (1, 2)]
    assert [both.message(each) for each in lines] == [True, False]
    assert lines[0] == RecordLine(entry=1, actor=X, text=f"{X} enters.")
    assert both.text(line, about=2) == f"Ann is put out by {X}."


def test_a_proof_and_the_limit_of_a_name_are_kept():
    view = TableView(sitters=[{"entry": 1, "name": "Al"}], cuts=[{"entry": 1, "text": "Al"}])
    eraser("Al", entry=1).message(view)
    assert (view.sitters[0].name, view.cuts[0].text) == (X, "Al")
    eraser("Al").message(settings := TournamentSettings(name="Al " * 33))
    assert (len(settings.name), "Al" in settings.name) == (100, False)


def test_a_tournament_in_play_tells_its_table_and_still_knows_a_repeat():
    service, registration = Service(), {"request_id": "once"}
    service.send(1, register=registration)
    service.register(2, 11)
    service.send(time_up=True)
    erasure = Erasure(account_id="a1", label=X, names=["Player 1"])
    step = service.send(erase=erasure)
    erased, [order] = Erased.FromString(step.reply), step.effects
    seating = TableCommand.FromString(order.command).seat
    assert {each.name for each in seating.occupants} == {X, "Player 2", "Player 11"}
    assert (step.compact, erased.found, erased.tables[1].seating_version) == (True, True, seating.version)
    assert service.machine.snapshot().count(b"Player 1") == service.machine.snapshot().count(b"Player 11")
    assert X.encode() in service.send(1, register=registration).reply
    assert not Erased.FromString(service.send(erase=erasure).reply).found


def test_a_mention_leaves_the_old_and_new_values_of_an_edited_setting():
    change = {"setting": "description", "before": "Hosted by Ann Le.", "after": "Ask Ann Le."}
    line = RecordLine.FromString(
        eraser("Ann Le").encoded(RecordLine, RecordLine(changes=[change]).SerializeToString())
    )
    assert (line.changes[0].before, line.changes[0].after) == (f"Hosted by {X}.", f"Ask {X}.")
