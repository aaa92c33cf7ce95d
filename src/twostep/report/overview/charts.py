"""Which figures across drugs a run gets."""

from twostep.report.overview.baseline import beyond_tissue_chart, models_chart
from twostep.report.overview.best_models import best_model_chart
from twostep.report.overview.classes import (
    ablation_by_class_chart,
    algorithm_and_class_chart,
    class_by_algorithm_chart,
)
from twostep.report.overview.overfitting import sample_size_chart, training_score_chart
from twostep.report.overview.results import StudyResults
from twostep.report.overview.significance import algorithm_tests_chart, class_tests_chart, testable_classes
from twostep.report.section import Chart


def overview_charts(study: StudyResults) -> tuple[list[Chart], list[str]]:
    """The figures that have something to show, and why each of the others has not."""
    plan = (
        (
            beyond_tissue_chart,
            "tissue" not in study.colours and "No comparison with tissue: the cohort has no tissues.",
        ),
        (models_chart, False),
        (ablation_by_class_chart, study.ablation_summary.empty and "No cost of dropping data: no drug has ablations."),
        (algorithm_and_class_chart, False),
        (class_by_algorithm_chart, False),
        (algorithm_tests_chart, len(study.summary) < 2 and "No tests between algorithms: they need two drugs."),
        (
            class_tests_chart,
            len(testable_classes(study)) < 2 and "No tests between classes: they need two of two drugs.",
        ),
        (sample_size_chart, False),
        (training_score_chart, False),
        (best_model_chart, False),
    )
    return [draw(study) for draw, obstacle in plan if not obstacle], [obstacle for _, obstacle in plan if obstacle]
