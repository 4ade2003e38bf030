"""What is recorded. A game is written as its name, and then its overrides."""

GAMES = [
    "twenty-card",
    "bluff",
    "draw-1858",
    "draw-1864",
    "draw-1872",
    "draw-1895",
    "jackpot-1870",
    "all-jacks",
    "stud-1864",
    "jokers-wild",
    "stripped",
    "eight-handed",
    "modern-draw",
    "modern-stud",
]

OVERRIDDEN = [
    "draw-1895 form=stud",
    "all-jacks form=stud",
    "jackpot-1870 form=stud mishaps=0.2",
    "modern-draw form=stud joker=true",
    "modern-draw form=flat",
    "all-jacks form=flat mishaps=0.2",
    "stud-1864 form=flat",
    "bluff form=draw",
    "modern-stud form=draw",
    "modern-stud pack=stripped limit=pot",
    "draw-1864 limit=fixed raise_cap=2",
    "draw-1872 limit=pot check=true",
    "draw-1858 limit=none age_leads=false",
    "modern-draw limit=spread low_ace=false",
    "modern-draw limit=fixed raise_cap=none",
    "all-jacks joker=true pack=stripped mishaps=0.2",
    "eight-handed joker=true ranking=sets opening=ante",
]

TIED = ["twenty-card", "twenty-card form=stud opening=ante"]

_MIXED = ["draw-1895", "modern-stud", "modern-draw", "all-jacks", "stud-1864", "bluff"]
_LATE = {"late_levels": 2, "re_entries": 1}

# By name: the players at the start, and the settings.
TOURNAMENTS = {
    "blinds": (14, {"game": {"name": "modern-draw"}, "pace": "fast", "entries": _LATE}),
    "age": (
        11,
        {
            "game": {"name": "draw-1864"},
            "seats": 4,
            "entries": _LATE,
            "structure": {"level_duration": {"seconds": 120}, "break_every": 2},
            "rebuys": {"levels": 2},
            "add_on": {},
        },
    ),
    "antes": (
        9,
        {"game": {"name": "modern-stud"}, "pace": "fast", "seats": 5, "house_bots": {"fill_to": 13}},
    ),
    "heads up": (7, {"game": {"name": "draw-1872"}, "pace": "fast", "seats": 2}),
    "mixed": (
        13,
        {
            "game": {"name": _MIXED[0]},
            "pace": "fast",
            "seats": 5,
            "entries": _LATE,
            "levels": [{"game": {"name": game}, "hands": 3} for game in _MIXED],
        },
    ),
}

# The recorder fails unless each of these happens somewhere.
AT_TABLES = {
    *("table_state", "seating_changed", "pack_committed", "cut_made", "pack_opened", "hand_began"),
    *("hand_state", "posted", "cards_dealt", "cards_received", "turn_began", "turn", "acted"),
    *("deal_passed", "mishap", "cards_shown", "hand_ended"),
    *("faced-in-pack", "extra-to-several", "extra-to-one", "faced-in-dealing"),
    *("exposed-in-draw", "too-many", "too-few"),
    *(f"ACTION_KIND_{kind}" for kind in ("FOLD", "CHECK", "CALL", "RAISE", "DRAW", "DECLINE", "LOOK")),
    *("ante", "blind", "straddle", "small-blind", "big-blind", "chosen blind"),
    *("timeout", "reshuffle", "openers shown", "side pot", "odd chip"),
}
IN_TOURNAMENTS = {
    *(f"ENTRY_CHANGE_{change}" for change in ("SEATED", "MOVED", "REBUY_OFFERED", "PLACED")),
    # Commands after the start.
    *("register", "re_enter", "rebuy", "take_add_on", "set_standing_choices", "table_closed"),
}
