from poque.tournament.machine import chat, director, snapshot
from tests.tournament.room import WHY, Room


def place(room, account, channel=None, table=0, *, is_director=False):
    return chat.place_to_speak(room.t, account, channel, table, is_director=is_director)


def test_before_the_start_entrants_speak_to_the_tournament_and_hear_the_rail():
    room = Room(2)
    assert [place(room, "a1"), place(room, "stranger")] == [("tournament", 0), ("rail", 0)]
    assert chat.in_play(room.t, "a1") is None
    with room.refuses("CHANNEL_CLOSED"):
        place(room, "a1", "table")


def test_a_player_speaks_at_their_own_table_alone_and_a_director_at_any():
    room = Room.started(4, seats=2)
    own = room.t.entries[1].table
    assert place(room, "a1") == ("table", own)
    assert place(room, "boss", table=3 - own, is_director=True) == ("table", 3 - own)
    for channel, table in (("table", 3 - own), ("rail", 0)):
        with room.refuses("CHANNEL_CLOSED"):
            place(room, "a1", channel, table)
    with room.refuses("CHANNEL_CLOSED"):
        place(room, "boss", table=9, is_director=True)


def test_a_player_who_is_out_is_a_spectator():
    room = Room.started(3)
    room.bust(room[1])
    for account in ("a1", "stranger"):
        assert place(room, account) == ("rail", 0)
        assert chat.in_play(room.t, account) is None
        for channel in ("table", "tournament"):
            with room.refuses("CHANNEL_CLOSED"):
                place(room, account, channel, 1)
    assert chat.in_play(room.t, "a2")


def test_the_directors_word_overrides_the_file_and_is_stored_and_recorded():
    room = Room(2, chat={"off": True, "silenced": ["a1"]})
    with room.refuses("CHAT_OFF"):
        place(room, "a2")
    room.do(chat.switch, WHY, off=False)
    with room.refuses("SILENCED"):
        place(room, "a1")
    room.do(chat.silence, "a1", WHY, silenced=False)
    room.do(chat.silence, "stranger", WHY, silenced=True)
    room.t = snapshot.load(snapshot.dump(room.t))
    assert place(room, "a1") == ("tournament", 0)
    with room.refuses("SILENCED"):
        place(room, "stranger")
    assert [(line.text, line.why) for line in room.record[-3:]] == [
        ("Chat was turned on.", WHY),
        ("Player 1 may speak again.", WHY),
        ("The spectator stranger was silenced.", WHY),
    ]


def test_no_one_speaks_after_the_end():
    room = Room.started(2)
    room.direct(director.cancel)
    assert chat.in_play(room.t, "a1") is None
    with room.refuses("TOURNAMENT_OVER"):
        place(room, "a1")
