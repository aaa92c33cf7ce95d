"""Which figures a drug gets."""

from twostep.report.drug.ablations import ablation_chart
from twostep.report.drug.biomarkers import biomarker_chart
from twostep.report.drug.importance import importance_chart
from twostep.report.drug.performance import performance_chart
from twostep.report.drug.results import DrugResults
from twostep.report.drug.terms import term_chart
from twostep.report.section import Chart


def drug_charts(drug: DrugResults) -> tuple[list[Chart], list[str]]:
    """The figures that have something to show, and why each of the others has not."""
    optional = (
        (
            ablation_chart,
            drug.tables["ablation_summary"],
            "No ablations: they are off, or need two informative data types.",
        ),
        (importance_chart, drug.importance, "No importances: no model used any data type."),
        (biomarker_chart, drug.tables["biomarkers"], "No biomarkers: no event or tissue is significant in any fold."),
        (term_chart, drug.tables["terms"], "No pathways or components: the samples have no continuous data."),
    )
    charts = [performance_chart(drug), *(draw(drug) for draw, rows, _ in optional if not rows.empty)]
    return charts, [reason for _, rows, reason in optional if rows.empty]
