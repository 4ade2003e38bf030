"""The form of stored data, written down apart from the code that uses it. It is pure.

`formats` numbers the forms, `shapes` is today's, and `migrations` brings older data up to it. Whatever is
stored as protobuf has its shape in protos/, where `buf breaking` guards it.
"""
