"""Where files come from: a local folder, a web host or the Hugging Face hub."""
