"""Results and accounts made by hand."""

from poque.internal.v1.tournament_pb2 import Outcome
from poque.tournament.results.lines import account_ids, history_of, result_of
from poque.v1.account_pb2 import Account
from poque.v1.tournament_pb2 import Entry


def placed(*names):
    """A name with a space in it is a house bot's, as "book 1" is."""
    return [
        Entry(name=name, strategy=name.split()[0], bot=True, place=place)
        if " " in name
        else Entry(account_id=name, name=name, place=place)
        for place, name in enumerate(names, 1)
    ]


def result(entries, revision=0, **tournament):
    return result_of(Outcome(tournament=tournament, results=entries, revision=revision))


def history(results):
    """Each account is named by its id."""
    return history_of(results, {id: Account(id=id, name=id) for id in account_ids(results)})
