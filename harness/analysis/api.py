"""`harness.analyze()`, on which the command is a thin layer."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

import pandas as pd

from harness.analysis.folder import README, check_folder, replace_files
from harness.analysis.interface import Analysis, Chart, Findings, Sheet, Source
from harness.analysis.measured import MeasuredResults
from harness.analysis.page import Section, analysis_page, build_section, file_stem
from harness.analysis.sheets import terminal_table
from harness.analysis.subjects import choose_subjects
from harness.display import Display
from harness.errors import UsageError, cause_of
from harness.registry import load_registry


@dataclass(frozen=True)
class Analyzed:
    """`tables` are unrounded, and `figures` are the PNG files; both go by their files' stems.

    `gaps` says what could not be computed. `ok` is false where the command would exit with 1.
    """

    tables: dict[str, pd.DataFrame] = field(repr=False)
    figures: dict[str, Path]
    notes: list[str]
    gaps: list[str]
    ok: bool


def analyze(
    results: str | Path | None = None,
    out: str | Path | None = None,
    *,
    source: Source = "all",
    quiet: bool = False,
) -> Analyzed:
    """Run every installed analysis, and write its tables and figures to `out`.

    The arguments are those of `harness analyze`. A wrong call raises `UsageError`.
    """
    if source not in get_args(Source):
        raise UsageError(f"There is no source '{source}'. Use {', '.join(get_args(Source))}.")
    display = Display(quiet)
    registry = load_registry(display.warn)
    analyses = [registry.analyses[name].item for name in registry.analyses.claims]
    folder = Path(results or "results").expanduser()
    measured = None if source == "published" else MeasuredResults(folder, registry, display.warn)
    if measured and (results or source == "measured"):
        measured.require_any()
    out = Path(out).expanduser() if out else folder / "analysis"
    check_folder(out)

    sections = [_section(analysis, measured, source) for analysis in analyses]
    files = {name: content for section in sections for name, content in section.files.items()}
    replace_files(out, {**files, README: analysis_page(sections, source).encode()})

    exhibits = {file_stem(s.analysis, e): e for s in sections for e in s.findings.exhibits}
    sheets = {stem: e for stem, e in exhibits.items() if isinstance(e, Sheet)}
    notes = [f"{s.analysis.name}: {note}" for s in sections for note in s.findings.notes]
    gaps = [f"{s.analysis.name}: {gap}" for s in sections for gap in s.findings.gaps]
    for sheet in sheets.values():
        if sheet.printed and not quiet:
            print(terminal_table(sheet), end="\n\n", flush=True)
    for note in notes:
        display.say(note)
    for gap in gaps:
        display.warn(gap)
    display.say(f"The analysis is {out / README}")
    return Analyzed(
        tables={stem: sheet.frame for stem, sheet in sheets.items()},
        figures={stem: out / f"{stem}.png" for stem, e in exhibits.items() if isinstance(e, Chart)},
        notes=notes,
        gaps=gaps,
        ok=bool(exhibits) and not gaps,
    )


def _section(analysis: Analysis, measured: MeasuredResults | None, source: Source) -> Section:
    entries, notes = measured.entries(analysis) if measured else ([], [])
    try:
        subjects, left_out = choose_subjects(analysis, entries, source)
        notes += left_out
        if not subjects:
            return build_section(analysis, Findings(notes=[*notes, "No model is left to analyze."]))
        findings = analysis.analyze(subjects)
        return build_section(analysis, replace(findings, notes=[*notes, *findings.notes]))
    except (Exception, SystemExit) as error:
        # One plugin's fault must not cost the other analyses.
        failure = f"The analysis failed: {cause_of(error)}"
        return build_section(analysis, Findings(notes=notes, gaps=[failure]))
