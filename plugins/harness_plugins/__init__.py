"""The built-in models: a module per family, on one shared engine."""
