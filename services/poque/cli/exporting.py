"""Hands, page by page, from the archive to a file."""

from typing import TextIO

from poque.cli.request import PAGE_SIZE
from poque.client import Client
from poque.v1.history_pb2 import ExportHandsRequest


def write_hands(client: Client, asked: ExportHandsRequest, out: TextIO) -> int:
    """Returns how many."""
    asked.page_size, count = PAGE_SIZE, 0
    for page in client.pages(client.history.ExportHands, asked):
        out.write(page.phhs)
        count += page.hands
    return count
