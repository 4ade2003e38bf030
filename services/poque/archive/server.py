"""The archive service's process. Run one replica: a second would take some of the hands to its own disk."""

import asyncio
import sqlite3
from contextlib import ExitStack, closing, suppress

import grpc

from poque.archive.copies import Copies
from poque.archive.database import Database
from poque.archive.drain import Drain
from poque.archive.erasure import ArchiveErasures
from poque.archive.fair_play.service import FairPlay
from poque.archive.faults import READ_ERRORS
from poque.archive.handlers import Histories
from poque.archive.indexed_lists import IndexedLists
from poque.archive.indexer import Indexer
from poque.archive.keeper import Keeper, Unsound
from poque.archive.pairing import NotAnArchive, extent_of, pair
from poque.archive.past_service import PastHandlers
from poque.archive.watch import watch
from poque.errors import BadInput
from poque.internal.v1 import archive_pb2_grpc, past_pb2_grpc
from poque.runtime.process.pulse import start_pulse
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.runtime.redis.connection import STORAGE_ERRORS, check_format
from poque.runtime.rpc.guard import Guard, Metadata, services_only
from poque.v1 import fair_play_pb2_grpc, history_pb2_grpc
from poque.v1.account_pb2 import Account
from poque.wire.channels import INTERNAL_MESSAGE_BYTES, server_options


async def serve(settings: Settings) -> None:
    """With a fault in the file it stays up to say so, and ends to be started afresh once that is mended."""
    service = Service("archive", settings, watched=["tournament", "dealer"])
    keeper = Keeper(service.redis, settings.archive, service.problems.set)
    admit = services_only(service.credentials)

    async def admit_while_sound(method: str, metadata: Metadata) -> Account:
        account = await admit(method, metadata)
        keeper.require_sound()
        return account

    async def keep() -> None:
        await keeper.run()
        service.stop()

    service.server = service.new_server(Guard(admit_while_sound), server_options(INTERNAL_MESSAGE_BYTES))
    # An archive of a later release is refused before Redis is stamped.
    with suppress(NotAnArchive, *READ_ERRORS):
        extent_of(settings.archive)
    start_pulse()
    await check_format(service.redis)
    with ExitStack() as stack:
        stack.callback(keeper.close)
        try:
            drain = _open(service, keeper, await _paired(service, keeper, stack), stack)
        except Unsound:
            drain = None
            service.server.add_generic_rpc_handlers([_AnyMethod()])
        except sqlite3.Error as error:
            raise BadInput(f"{settings.archive}: The archive cannot be opened: {error}.") from None
        service.spawn(keep())
        service.spawn(watch(service, drain))
        await service.run()


async def _paired(service: Service, keeper: Keeper, stack: ExitStack) -> Database:
    while True:
        with suppress(*STORAGE_ERRORS), keeper.using():
            await keeper.require_paired()
            database = stack.enter_context(closing(Database(service.settings.archive)))
            database.stamp()
            await pair(service.redis, database)
            keeper.hold()
            return database
        await asyncio.sleep(0.1)


def _open(service: Service, keeper: Keeper, written: Database, stack: ExitStack) -> Drain:
    read = stack.enter_context(closing(Database(written.file)))
    drain = stack.enter_context(closing(Drain(service.redis, written, keeper)))
    past = stack.enter_context(closing(PastHandlers(service, keeper)))
    indexer = stack.enter_context(closing(Indexer(written.file, drain)))
    lists = IndexedLists(service.redis, indexer, past)
    histories = stack.enter_context(closing(Histories(service, drain, read, lists)))
    past_pb2_grpc.add_PastServiceServicer_to_server(past, service.server)
    history_pb2_grpc.add_HistoryServiceServicer_to_server(histories, service.server)
    archive_pb2_grpc.add_ArchiveServiceServicer_to_server(Copies(service, drain), service.server)
    fair_play = stack.enter_context(closing(FairPlay(service, drain)))
    fair_play_pb2_grpc.add_FairPlayServiceServicer_to_server(fair_play, service.server)
    service.spawn(drain.run())
    service.spawn(indexer.run())
    service.spawn(ArchiveErasures(service, drain).run())
    return drain


class _AnyMethod(grpc.GenericRpcHandler):
    """Takes every call as far as its admission, which refuses it with the fault."""

    def service(self, handler_call_details: grpc.HandlerCallDetails) -> "grpc.RpcMethodHandler[bytes, bytes]":
        return grpc.unary_unary_rpc_method_handler(lambda request, context: request)
