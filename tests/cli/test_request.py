import pytest

from poque.cli.request import request
from poque.errors import BadInput
from poque.v1.director_pb2 import SetLevelRequest


def test_each_request_has_an_id_of_its_own():
    assert len({"", request(SetLevelRequest).request_id, request(SetLevelRequest).request_id}) == 3


@pytest.mark.parametrize("fields", [{"level": 10**20}, {"reason": "\udcff"}])
def test_a_value_that_its_field_cannot_hold_is_bad_input(fields):
    with pytest.raises(BadInput, match="That cannot be sent"):
        request(SetLevelRequest, **fields)
