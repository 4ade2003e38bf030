"""A program on the SDK: `reader.py take_seat|Seat TOURNAMENT SEEN`. It prints what it met, as JSON."""

import json
import sys

from poque.client import Seat, Trouble, Turn, connect, take_seat

games, troubles = set(), []


def play(turn):
    game = turn.game
    games.add(game.name)
    assert turn.category in (*game.ranking, "five-of-a-kind")
    assert len(turn.hand.players) <= game.max_seats
    if turn.is_draw:
        return turn.draw(turn.cards[: turn.strength % 3])
    return turn.bet() if turn.strength % 2 and not turn.to_call else turn.stay()


def main(way, tournament, seen):
    with connect() as client:
        if way == "take_seat":
            entry = take_seat(client, tournament, play, on_trouble=troubles.append, seen=seen)
        else:
            with Seat(client, tournament, seen=seen) as seat:
                for news in seat:
                    if isinstance(news, Turn):
                        seat.answer(news, play(news))
                    elif isinstance(news, Trouble):
                        troubles.append(news)
            entry = seat.entry
    print(json.dumps({"place": entry.place, "games": sorted(games), "troubles": list(map(repr, troubles))}))


if __name__ == "__main__":
    main(*sys.argv[1:])
