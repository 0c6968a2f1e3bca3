PASSWORD = "correct horse 42"
