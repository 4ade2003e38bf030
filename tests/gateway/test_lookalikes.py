import pytest

from poque.gateway.accounts.lookalikes import Taken
from poque.strategies.registry import BUILT_IN
from poque.v1.account_pb2 import Account
from tests.calls import refused

MEMBERS = {
    "Ada Lovelace": "s1001",
    "ian": "il23",
    "Mary": "",
    "Ηρώ": "",
    "Иван": "",
    "José": "",
    "Bot 10": "",
}


@pytest.fixture(scope="module")
def taken():
    return Taken([Account(name=name, tag=tag) for name, tag in MEMBERS.items()], [*BUILT_IN, "plug-in"])


@pytest.mark.parametrize(
    "name",
    [
        *("ADA LOVELACE", "AdaLovelace", "A da\u00a0Love lace", "IAN", "ηρώ", "ИВАН"),
        *("Ada Love\u200dlace", "Ada Lovelace\u3164", "Ada\u2800Lovelace", "Ada Lovelace\ufe0f"),
        *("Ada Love\u034flace", "Ada Lovelace\U000e0041", "i\u0307an", "Jose\u0301"),
        *("Ａｄａ Ｌｏｖｅｌａｃｅ", "𝐌𝐚𝐫𝐲", "ⅰan", "Bot ¹⁰"),
        *("Аdа Lоvеlасе", "Αda Lovelace", "Ꭺda Lovelace", "Hpώ", "Ивaн"),
        *("Ada LoveIace", "Ada L0ve1ace", "lan", "rnary", "˛an", "Bot lO"),
        *("Mary #3fa2", "Mary (entry 2)", "Mary #3fa2 (bot)"),
        *("book", "book 1", "ВООК 12", "sharp l", "Caller 2O", "plug-in 3", "random 1 (bot)"),
        *("The House", "house/book", "Erased member 3fa2c81d"),
    ],
)
def test_a_name_that_passes_for_anothers_is_refused(taken, name):
    with refused("NAME_TAKEN"):
        taken.require_free(Account(name=name))


@pytest.mark.parametrize("name", ["\u202eyraM", "\u2067yraM", "\u3164", "\u200b\u200d"])
def test_a_name_that_is_not_shown_as_it_is_stored_is_refused(taken, name):
    with refused("BAD_NAME"):
        taken.require_free(Account(name=name))


def test_names_that_anyone_can_tell_apart_are_free(taken):
    names = (
        "Ada",
        "Mary 2",
        "Mary #2",
        "Jose",
        "Bot 11",
        "Booker",
        "Sharp Ann",
        "Иванна",
        "李雷",
        "نور",
        "🂡",
    )
    for name in names:
        taken.require_free(Account(name=name))


@pytest.mark.parametrize("tag", ["s1001", "S 1001", "ѕ1001", "ｓ１００１", "s10\u200d01"])
def test_a_claimed_id_is_refused_however_it_is_typed(taken, tag):
    with refused("TAG_TAKEN"):
        taken.require_free(Account(name="Ada Lovelace", tag=tag))


def test_ids_that_differ_are_free_and_a_blank_is_none(taken):
    for tag in ("ll23", "IL24", "s100l"):
        taken.require_free(Account(name="New", tag=tag))
    with refused("BAD_NAME"):
        taken.require_free(Account(name="New", tag="n/a"))
