from tests.support.project import write_csv


def test_an_interval_stops_at_the_ends_of_the_scale(project):
    ratings = {"best": 5, "worst": 1}
    rows = [
        {"prompt": n, "system": system, "annotator": name, "rating": rating}
        for n in range(6)
        for system, rating in ratings.items()
        for name in ("a", "b")
    ]
    result = project.json("aggregate", "--answers", write_csv("r.csv", rows), "--kind", "rating", "--scale", "1:5")
    (best_low, best_high), (worst_low, worst_high) = (each["ci"] for each in result["tasks"][0]["systems"])
    assert 1 <= round(worst_low, 9) < worst_high < best_low < round(best_high, 9) <= 5
