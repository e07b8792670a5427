from pathlib import Path

from tests.study.test_workbooks import filled
from tests.support.project import reviews, write_csv
from tests.support.terminal import DOWN, ENTER, TAB, Terminal, ctrl


def click(app, text):
    place = app.find(text)
    app.mouse(*place)
    app.mouse(*place, "up")


def test_a_study_goes_from_a_gbk_spreadsheet_to_a_report_in_the_console_alone(project):
    write_csv("评论.csv", reviews(12), "gbk")
    with Terminal("console", size=(100, 30)) as app:
        app.reading_time = 0.15
        app.wait_for("annotate init")
        app.press("评论.csv", then="第0条评论")
        app.press(ctrl("n"), then="Columns to show")
        app.press(ctrl("n"), then="What annotators will see")
        app.press(ctrl("n"), then="Their names")
        app.press(f"mei{TAB}", then="--annotators mei")
        app.press(f"10{TAB}", then="--validation 10")
        app.press("0", then="--training 0")
        app.press(ctrl("s"), then="0 of 10 answers")

        click(app, "Panel")
        click(app, "Pack ")
        app.wait_for("$ annotate pack --as mei --out mei.xlsx")
        click(app, "Run (Ctrl+S)")
        app.wait_for("Wrote mei's workbook")
        filled(lambda *_: "好评", task="评论")
        app.press(ENTER, then="Tab Choose")
        app.press(DOWN + ENTER, then="$ annotate merge")
        app.press("back*.xlsx" + ENTER, then="Done")
        app.press(ENTER, then="✓ annotate merge back.xlsx")
        app.press("1", then="10 of 10 answers")
        app.press("2", then="One person")
        app.press("3", then="1–10 of 10")
        app.press(ENTER, then="Reason")
        app.press(f"{TAB}{TAB}没错{ENTER}", then="✓ annotate review --item")

        app.press(ctrl("p"), then="Search for")
        app.press("export report", then="One web page")
        app.press(ENTER, then="Save as")
        app.press(ENTER, then="Wrote report.html")
        app.press(ctrl("q"))
        assert app.finish() == 0
    assert "东西还行" in Path("report.html").read_text(encoding="utf-8")
    assert "没错" in [case["decision"] and case["decision"]["reason"] for case in project.json("review")]
