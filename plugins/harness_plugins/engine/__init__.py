"""The encoding engine. It imports torch, so plugins import it inside their factories."""
