"""The report's plots, as files in a folder."""

from annotator.core import files
from annotator.core.text import listed
from annotator.exports.format import Export, Format, Request
from annotator.exports.report import charts
from annotator.results.report_facts import report_facts
from annotator.study import sources


def write(request: Request) -> Export:
    folder, form = request.destination("FOLDER"), request.plot_format
    facts = report_facts(request.store, request.task_names)
    drawn = {f"{plot.name}.{form}": charts.render(plot, form) for plot in charts.plots(facts.result, facts.rounds)}
    for name in drawn:
        sources.check_output(request.store, folder / name)
    folder.mkdir(exist_ok=True)
    for name, content in drawn.items():
        files.write_whole(folder / name, content)
    remarks = [f"Wrote {listed(drawn) or 'no plot'} in {folder}."]
    if form == "pdf" and not charts.chinese_fonts():
        remarks.append("No Chinese font is installed, so Chinese shows as boxes. Install one, or use SVG.")
    return Export(None, remarks)


FORMAT = Format(write, (), public=True)
