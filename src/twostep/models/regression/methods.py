"""The paper's regression methods by name."""

from twostep.arrays import Floats
from twostep.models.regression.elastic_net import predict_elastic_net
from twostep.models.regression.network import predict_network
from twostep.models.regression.pcr import predict_pcr
from twostep.models.regression.problem import Problem
from twostep.models.regression.svr import predict_linear_svr, predict_rbf_svr
from twostep.settings.cytotoxic import Method, RegressionSettings


def predict(method: Method, problem: Problem, settings: RegressionSettings, seed: int) -> Floats:
    """Tune and fit on the training lines, and predict the standardised response of the test lines."""
    methods = {
        "rbf_svr": lambda: predict_rbf_svr(problem, settings.svr),
        "pcr": lambda: predict_pcr(problem, settings.max_components),
        "linear_svr": lambda: predict_linear_svr(problem, settings.svr),
        "ann": lambda: predict_network(problem, settings.ann, seed),
        "elastic_net": lambda: predict_elastic_net(problem, settings.elastic_net),
    }
    return methods[method]()
