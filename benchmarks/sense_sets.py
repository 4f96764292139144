"""Do `builtin` and `study` order the leaderboard's encoders alike, and which is more precise?"""

from pathlib import Path
from statistics import median

from scipy.stats import spearmanr

from harness.reports.output import Reports
from harness.store import Store
from harness_tasks.wsd.tables import builtin_table, study_table

LEADERBOARD = Path(__file__).parents[1] / "leaderboard"


def main() -> None:
    study, builtin = study_table(), builtin_table()
    boards = {b.table.title: b for b in Reports.of(Store(LEADERBOARD, print)).boards if not b.kind}
    sensitivity, graded = study.columns[:2]
    print("| `study` | `builtin` | Models | Spearman | Median width: `study` | `builtin` |")
    print("| :-- | :-- | --: | --: | --: | --: |")
    for columns in ((study.rank_by, sensitivity), (sensitivity, sensitivity), (graded, graded)):
        values, widths, headings = [], [], []
        for table, column in zip((study, builtin), columns, strict=True):
            assert column
            rows = sorted(boards[table.title].rows, key=lambda row: row.label)
            encoders = [
                r for r in rows if r.source == "measured" and r.details.family != "baseline"
            ]
            estimates = [estimate for row in encoders if (estimate := row.estimate(column))]
            values.append([estimate.value for estimate in estimates])
            widths.append(median(e.bounds[1] - e.bounds[0] for e in estimates if e.bounds))
            headings.append(column.heading)
        figures = f"{spearmanr(*values).statistic:.2f} | {widths[0]:.0f} | {widths[1]:.0f}"
        print(f"| {' | '.join(headings)} | {len(values[0])} | {figures} |")


if __name__ == "__main__":
    main()
