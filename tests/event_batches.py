from poque.v1.event_pb2 import Event


def events_in(step):
    """The gateway goes by a batch's addresses without reading its events, so the two must agree."""
    told = []
    for batch in step.batches:
        events = [Event.FromString(event) for event in batch.events]
        # A table's are put together by hand, and must be just what protobuf would have made. A tournament's
        # are protobuf's own, and hold maps, which it writes in any order.
        assert not batch.table or [event.SerializeToString() for event in events] == list(batch.events)
        assert list(batch.to_entries) == [event.to_entry for event in events]
        turns = [(place, event.to_entry) for place, event in enumerate(events) if event.HasField("turn")]
        assert turns == ([(len(events) - 1, batch.turn_of)] if batch.turn_of else [])
        told += events
    return told
