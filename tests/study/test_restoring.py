from pathlib import Path

import pytest

from annotator.server import invitations
from annotator.store.study_file import Store
from tests.support.project import answer_all


def invited():
    with Store.open(Path("study.db")) as store:
        return invitations.standing(store)


def report(project):
    project.run("export", "--format", "report", "--out", "report.html")
    return Path("report.html").read_text(encoding="utf-8")


@pytest.fixture
def backed_up(project):
    project.init(training=0, panel=("mei", "jun", "lanlan"))
    project.give_golds(panel=["mei", "lanlan"])
    project.run("invite")
    project.run("backup", "--out", "backup.db")
    return project


def test_later_work_is_kept_and_can_be_brought_back(backed_up):
    project = backed_up
    project.give_golds(panel=["jun"])
    project.run("aggregate")
    said = project.run("restore", "backup.db")
    [kept] = Path().glob("study-replaced-*.db")
    assert f"{kept}" in said and "10 later answers: jun (10)" in said
    assert {row["annotator"] for row in project.answers("--real-names")} == {"mei", "lanlan"}
    note = "Went back to a backup, which lacked 10 answers, after results were seen."
    assert note in project.json("aggregate")["notes"]
    assert "a backup that lacked 10 of its answers" in report(project)
    project.run("pack", "--as", "jun", "--out", "jun.db", "--study", kept)
    project.run("merge", "jun.db")
    assert len(project.answers()) == 30


def test_nobody_who_was_erased_or_revoked_comes_back(backed_up):
    project = backed_up
    project.run("panel", "erase", "lanlan", "--yes")
    project.run("invite", "jun", "--revoke")
    project.run("panel", "rename", "mei", "陈美")
    project.run("invite", "陈美")
    before = invited()
    project.run("restore", "backup.db")
    assert invited() == before and list(before) == ["陈美"]
    assert b"lanlan" not in Path("study.db").read_bytes()
    assert len(project.answers()) == 10


@pytest.mark.parametrize(
    "harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:9000]), lambda path: path.write_bytes(b"")]
)
def test_a_lost_study_takes_erasures_from_later_backups(backed_up, harm):
    project = backed_up
    project.run("panel", "erase", "lanlan", "--yes")
    project.run("backup", "--out", "later.db")
    harm(Path("study.db"))
    assert "Revoked 2 invitations" in project.run("restore", "backup.db")
    assert not invited() and b"lanlan" not in Path("study.db").read_bytes()
    assert "was lost or damaged" in report(project)


def test_only_a_backup_of_this_study_is_restored(backed_up):
    project = backed_up
    project.init("--study", "other.db")
    project.run("pack", "--as", "mei", "--out", "mei.db")
    assert "not a backup of" in project.refusal("restore", "other.db")
    assert "not a backup of" in project.refusal("restore", "backup.db", "--study", "mei.db")
    assert "packet" in project.refusal("restore", "mei.db")
    assert "also being read" in project.refusal("restore", "study.db")
    assert ".csv" in project.refusal("restore", "backup.db", "--study", "reviews.csv")


def test_it_lists_what_it_undoes_and_a_workbook_brings_back_what_it_was_packed_with(backed_up):
    project = backed_up
    project.give_golds(panel=["jun"])
    project.run("amend", "items", 2)
    project.give(lambda item, number, _: "好评", panel=["jun"])
    project.run("panel", "exclude", "mei", "--reason", "hurried")
    project.run("pack", "--as", "jun", "--out", "jun.xlsx")
    said = project.run("restore", "backup.db")
    assert "mei was excluded" in said and "Extended the draw of reviews by 2" in said
    said = project.run("merge", "jun.xlsx")
    assert "Merged 10 answers of jun" in said and "2 answers of jun are to items that the study lacks" in said
    project.run("amend", "items", 2)
    assert "Merged 2 answers of jun" in project.run("merge", "jun.xlsx")


def test_rulings_are_listed_as_undone_and_the_description_stays(backed_up):
    project, item = backed_up, backed_up.items()[0]["item"]
    project.run("review", "--item", item, "--drop", "--reason", "unclear")
    project.run("describe", "--pay", "100 yuan")
    assert f"Ruled on {item} in review." in project.run("restore", "backup.db")
    assert "100 yuan" in report(project)


def test_the_report_has_every_version_of_the_guidelines_and_counts_no_excluded_answer(backed_up):
    project = backed_up
    for text in ("先看语气。", "再看用词。"):
        Path("rules.txt").write_text(text, encoding="utf-8")
        project.run("amend", "guidelines", "rules.txt")
    project.run("panel", "exclude", "mei", "--reason", "hurried")
    assert all(text in report(project) for text in ("先看语气。", "再看用词。", "Imported from elsewhere: 10 answers."))


def test_answers_from_before_an_amendment_are_counted_though_the_packet_has_it_now(backed_up):
    project = backed_up
    project.run("pack", "--as", "jun", "--out", "jun.db")
    with project.work("jun", "jun.db") as work:
        answer_all(work, "validation", most=4)
    Path("rules.txt").write_text("先看语气。", encoding="utf-8")
    project.run("amend", "guidelines", "rules.txt")
    project.run("pack", "--as", "jun", "--out", "newer.db")
    project.run("merge", "newer.db", "--study", "jun.db")
    with project.work("jun", "jun.db") as work:
        answer_all(work, "validation")
    assert "4 answers to reviews came under other guidelines" in project.run("merge", "jun.db")


def test_an_exclusion_that_was_taken_back_is_said_to_be(backed_up):
    project = backed_up
    project.run("aggregate")
    project.run("panel", "exclude", "mei", "--reason", "hurried")
    project.run("panel", "add", "mei")
    assert "One exclusion was taken back after results had been seen." in report(project)
