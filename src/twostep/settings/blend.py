"""Settings under the config key `blend`."""

from dataclasses import dataclass, field
from typing import Annotated

from annotated_types import Ge, MinLen

from twostep.settings.base import Count, Fraction, Positive, Section


@dataclass(frozen=True)
class ViewSettings(Section):
    """How each data type becomes a kernel and a list of candidate markers."""

    min_ranked_genes: Count = 100
    """Expression with at least this many genes is ranked within each sample; fewer are used as they are."""
    min_carriers: Count = 2
    """An event or tissue is used when this many training samples have it and as many lack it."""
    kernel_events: Count = 100
    """The most recurrent events, or largest tissues, of a data type that form its kernel."""
    marker_events: Count = 1000
    """The most recurrent events of a data type that may be markers."""
    marker_genes: Count = 5000
    """The most variable genes that may be markers. The kernel uses all genes."""
    event_effect: Positive = 0.45
    """Prior standard deviation of an event's effect as a marker, in standard deviations of the target."""
    gene_effect: Positive = 0.14
    """The same for one standard deviation of a gene or any other continuous feature."""


@dataclass(frozen=True)
class TuningSettings(Section):
    """How the weights of the kernels and the noise are fitted."""

    prior_spread: Positive = 0.8
    """Standard deviation of the normal prior on each log weight."""
    min_noise: Fraction = 0.02
    """Least share of the target's variance that counts as noise."""
    max_step: Positive = 1.5
    """Largest change of a log weight in one step."""
    max_steps: Annotated[int, Ge(0)] = 6
    """Most steps; 0 keeps the prior weights."""
    tolerance: Positive = 0.1
    """Tuning ends when a step promises less than this gain in log posterior."""
    max_samples: Annotated[int, Ge(10)] = 2000
    """The weights are tuned on at most this many training samples; the final fit uses all."""


@dataclass(frozen=True)
class BlendSettings(Section):
    """The recommended model and the two baselines."""

    views: ViewSettings = field(default_factory=ViewSettings)
    tuning: TuningSettings = field(default_factory=TuningSettings)
    profile_weight: Positive = 0.45
    """Prior weight of the kernel of expression or another profile, as a share of the target's variance."""
    tissue_weight: Positive = 0.015
    """Prior weight of the tissue's kernel, and of the histotype's."""
    other_weight: Positive = 0.004
    """Prior weight of the kernel of events or pathway scores."""
    noise_weight: Fraction = 0.4
    """Prior weight of the noise."""
    decay: Positive = 1.5
    """A profile's radial kernel is exp(−decay × half the mean squared difference of two samples)."""
    linear_share: Positive = 0.25
    """Weight of a profile's linear kernel beside its radial one."""
    marker_rounds: Annotated[int, Ge(0)] = 3
    """Most single markers that are added to the kernels' prediction."""
    marker_shortlist: Count = 128
    """Candidates that pass a quick screen and are weighed exactly."""
    marker_odds: Positive = 0.3
    """Prior odds, in each round, that a data type holds a marker."""
    slope_spread: Positive = 5.0
    """Prior standard deviation of the calibration's slope, which keeps it finite for separate classes."""
    min_slope: Positive = 0.05
    """Least slope of the calibration, which keeps the order of the predictions when there is no signal."""
    tissue_shrinkage: Annotated[tuple[Positive, ...], MinLen(1)] = (1, 2, 4, 8, 16, 32)
    """Average samples that `baseline_tissue` may add to each tissue; leave-one-out error chooses."""
    ridge_weight: Fraction = 0.35
    """Prior weight of the genes in `baseline_ridge`; the rest of the variance is its noise."""
    min_agreement: Fraction = 0.4
    """`twostep predict` refuses expression that follows the cohort's mean profile less than this share of usual."""
    max_deviation: Positive = 5.0
    """`twostep predict` refuses a sample whose typical continuous value is this many s.d. from the cohort's mean."""
    prediction_folds: Annotated[int, Ge(2)] = 3
    """`twostep predict` merges the run's folds into this many for the cross-validated score that it shows."""
