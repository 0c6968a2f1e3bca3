"""Updates the translation catalogs in neuro_oj/locale. A development tool: `make messages`."""
