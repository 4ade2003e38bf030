import asyncio

from poque.runtime.process import problems


class Store:
    """Each command that it is sent."""

    def __init__(self):
        self.commands = asyncio.Queue()

    def register_script(self, _):
        return lambda *_: self.commands.put("set")

    def delete(self, _):
        return self.commands.put("delete")


async def test_a_mended_problem_is_deleted_again_in_case_its_write_comes_late(monkeypatch):
    monkeypatch.setattr(problems, "_RENEW_S", 0.01)
    own = problems.Problems(store := Store(), "gateway-1")
    running = asyncio.create_task(own.run())
    async with asyncio.timeout(30):
        own.set("LINK_CUT", "No answer.")
        assert await store.commands.get() == "set"
        own.set("LINK_CUT", None)
        assert [await store.commands.get() for _ in range(3)] == ["delete"] * 3
    running.cancel()
