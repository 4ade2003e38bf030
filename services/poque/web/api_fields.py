"""JSON carries 64-bit integers as strings, so the app is told which fields to read as numbers."""

import json
from functools import cache

from google.protobuf.descriptor import FieldDescriptor

from poque.web.bridge import public_methods


@cache
def api_fields_module() -> str:
    names = sorted(answered_fields(FieldDescriptor.TYPE_INT64))
    return f"export const INT64_FIELDS = new Set({json.dumps(names)});\n"


def answered_fields(kind: int) -> set[str]:
    """The JSON names of the fields of one type, in any answer that the bridge gives."""
    fields: set[FieldDescriptor] = set()
    waiting = [method.output_type for method in public_methods().values()]
    while waiting:
        new = set(waiting.pop().fields) - fields
        fields |= new
        inner = (field.message_type for field in new)
        waiting += [message for message in inner if message and message.full_name.startswith("poque.")]
    return {field.json_name for field in fields if field.type == kind}
