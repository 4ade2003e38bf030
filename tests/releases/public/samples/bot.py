def play(turn):
    return turn.stay() if turn.to_call else turn.bet()
