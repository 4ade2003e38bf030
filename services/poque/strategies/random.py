"""Picks a kind of legal action at random, and then its amount or its discards."""

from poque.client import Action, Turn


def play(turn: Turn) -> Action:
    options, luck = turn.options, turn.random
    if options.draw:
        return turn.draw([card for card in turn.cards if luck.random() < 0.5])
    if turn.is_miscount:
        return luck.choice((turn.decline(), turn.look()))
    legal = []
    if options.fold:
        legal.append(turn.fold())
    if options.check:
        legal.append(turn.check())
    if options.call:
        legal.append(turn.call())
    if options.least_raise_to:
        legal.append(turn.raise_to(luck.randint(options.least_raise_to, options.most_raise_to)))
    return luck.choice(legal)
