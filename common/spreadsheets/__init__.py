"""Reads and writes XLSX and CSV files. Only `previews`, `uploads` and `responses` use Django."""
