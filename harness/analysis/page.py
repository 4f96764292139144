"""An analysis's files, and the README.md that ties them together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness.analysis.charts import render
from harness.analysis.interface import Analysis, Chart, Findings, Sheet, Source
from harness.analysis.sheets import latex_table, markdown_table
from harness.reports.escaping import markdown_text
from harness.reports.output import csv_text

_SOURCES = {
    "all": "the published figures, and the results that had been measured when it was written",
    "published": "the published figures alone",
    "measured": "only the results that had been measured when it was written",
}


@dataclass(frozen=True)
class Section:
    """One analysis's part of the page. `files` has the contents of those that it links to."""

    analysis: Analysis
    findings: Findings
    markdown: str
    files: dict[str, bytes]


def file_stem(analysis: Analysis, exhibit: Sheet | Chart) -> str:
    return f"{analysis.name}_{exhibit.name}"


def build_section(analysis: Analysis, findings: Findings) -> Section:
    blocks = [f"## {markdown_text(analysis.title)}", markdown_text(analysis.description)]
    blocks += _bullets("Not computed", findings.gaps) + _bullets("Notes", findings.notes)
    files: dict[str, bytes] = {}
    for exhibit in findings.exhibits:
        stem, title = file_stem(analysis, exhibit), markdown_text(exhibit.title)
        if isinstance(exhibit, Sheet):
            body = markdown_table(exhibit)
            texts = {
                "md": f"{body}\n",
                "csv": csv_text(exhibit.frame),
                "tex": f"{latex_table(exhibit)}\n",
            }
            contents = {suffix: text.encode() for suffix, text in texts.items()}
        else:
            body, contents = f"![{title}]({stem}.png)", render(exhibit)
        files |= {f"{stem}.{suffix}": content for suffix, content in contents.items()}
        links = " · ".join(f"[{suffix}]({stem}.{suffix})" for suffix in contents)
        blocks += [f"### {title}", markdown_text(exhibit.caption), body, links]
    return Section(analysis, findings, "\n\n".join(blocks), files)


def analysis_page(sections: Iterable[Section], source: Source) -> str:
    introduction = (
        f"Written by `harness analyze --source {source}`, from {_SOURCES[source]}. "
        "The CSV files hold the unrounded figures."
    )
    return "\n\n".join(["# Analysis", introduction, *(s.markdown for s in sections)]) + "\n"


def _bullets(heading: str, lines: Sequence[str]) -> list[str]:
    items = "\n".join(f"- {markdown_text(line)}" for line in lines)
    return [f"### {heading}", items] if lines else []
