"""The intentional model: an exact score for a lexicon, and a search for the best one."""
