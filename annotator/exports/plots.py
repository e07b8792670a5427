"""The report's plots, as files in a folder."""

from annotator.core import files
from annotator.core.text import listed
from annotator.exports import plot_files
from annotator.exports.format import Export, Format, Request
from annotator.exports.report import charts, facts_for, on_lost_rounds
from annotator.study import sources


def write(request: Request) -> Export:
    folder, form = request.destination("FOLDER"), request.plot_format
    facts = facts_for(request)
    drawn = {f"{plot.name}.{form}": plot_files.render(plot, form) for plot in charts.plots(facts.result, facts.rounds)}
    for name in drawn:
        sources.check_output(request.store, folder / name)
    folder.mkdir(exist_ok=True)
    for name, content in drawn.items():
        files.write_whole(folder / name, content)
    remarks = [f"Wrote {listed(drawn) or 'no plot'} in {folder}.", *on_lost_rounds(facts)]
    if form == "pdf" and not plot_files.chinese_fonts():
        remarks.append("No Chinese font is installed, so Chinese shows as boxes. Install one, or use SVG.")
    return Export(None, remarks)


FORMAT = Format(write, (), public=True)
