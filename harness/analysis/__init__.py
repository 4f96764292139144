"""`harness analyze`: gives each analysis its models, and writes what it finds."""
