"""The lexicons that the authors of the 2009 study saved."""

from harness_tasks.lexicon.references import published_rows
from support.commands import read_csv


def saved_lexicons(reference):
    """By the name of the learner: the file lists them in the paper's order."""
    groups = read_csv(reference / "rollins/published_lexicons.csv").groupby("model", sort=False)
    return {
        row.details.name: set(zip(own["word"], own["object"], strict=True))
        for row, (_, own) in zip(published_rows(), groups, strict=True)
    }
