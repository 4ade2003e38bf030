"""Files as people save them: text, TOML, rosters and tournament files."""
