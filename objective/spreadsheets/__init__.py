"""Imports and exports questions as XLSX and CSV, one per row. Django-free."""
