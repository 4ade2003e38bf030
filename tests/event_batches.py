from poque.v1.event_pb2 import Event


def events_in(step):
    """The gateway goes by a post's addresses without reading its events, so the two must agree."""
    told = []
    for post in step.posts:
        events = [Event.FromString(event) for event in post.events]
        assert list(post.to_entries) == [event.to_entry for event in events]
        turns = [(place, event.to_entry) for place, event in enumerate(events) if event.HasField("turn")]
        assert turns == ([(len(events) - 1, post.turn_of)] if post.turn_of else [])
        told += events
    return told
