"""CSV and TSV, a row an opinion."""
