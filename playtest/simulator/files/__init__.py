"""Users' files as they save them: text, TOML, spreadsheets and Python. Nothing here knows about games."""
