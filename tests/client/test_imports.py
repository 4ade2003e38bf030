import poque.client


def test_take_seat_can_be_imported_from_beside_the_seat():
    from poque.client.seat import take_seat

    assert take_seat is poque.client.take_seat
