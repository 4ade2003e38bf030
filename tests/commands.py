# As a machine reads them: a command with no kind, and one whose kind is field 1000, from some later release.
UNKNOWN_COMMANDS = [b"", b"\xc0\x3e\x01"]
