"""Settings under the config key `figures`."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Le

from twostep.settings.base import Count, Fraction, Section


@dataclass(frozen=True)
class FigureSettings(Section):
    """What the figures and the report show. None of these refits a model."""

    predictable_roc_auc: Fraction = 0.7
    """The report counts the drugs that reach this test ROC-AUC."""
    alpha: Fraction = 0.05
    """Significance level for a gain over tissue and for differences between groups, after correction."""
    few_samples: Count = 500
    """The overfitting figure sets drugs with fewer responses than this against those with `many_samples`."""
    many_samples: Count = 600
    """A drug with more responses than this counts as well screened in the overfitting figure."""
    training_bin: Annotated[float, Ge(0.025), Le(0.5)] = 0.05
    """Width of the bins of training ROC-AUC in the second overfitting figure."""
    features_shown: Annotated[int, Ge(1), Le(100)] = 8
    """Most biomarkers of one data type in a drug's figure. Its TSV file has them all."""
    terms_shown: Annotated[int, Ge(1), Le(100)] = 11
    """Most pathways or components of one data type in a drug's figure."""
    classes_shown: Annotated[int, Ge(2), Le(40)] = 30
    """Most drug classes in a figure; the smallest ones beyond it are pooled."""
    drugs_shown: Annotated[int, Ge(1), Le(3000)] = 600
    """Most drugs in the figure that names each one; those with the highest scores are kept."""
