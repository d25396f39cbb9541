"""A Gaussian mixture for each class, compared by mean log-likelihood."""

from typing import TYPE_CHECKING

from pydantic import Field

from phonascope.systems.base import FitContext, Recipe

if TYPE_CHECKING:
    from phonascope.classifiers.base import Classifier


class Gmm(Recipe):
    gaussians: int = Field(16, ge=1, le=2048, description="Components of each mixture.")
    variance_floor: float = Field(1e-3, gt=0, lt=1, description="The least variance, as a share of the class's.")
    tolerance: float = Field(1e-3, gt=0, description="EM stops when the mean log-likelihood gains less.")
    max_steps: int = Field(200, ge=1, description="EM steps before non-convergence is reported.")
    max_frames: int = Field(500_000, ge=10_000, description="A class with more frames is thinned evenly.")

    takes_frames = True

    def build(self, context: FitContext) -> "Classifier":
        from phonascope.classifiers.mixtures import MixtureClassifier

        return MixtureClassifier(**self.model_dump(exclude={"type"}), seed=context.seed)

    def describe(self) -> str:
        return f"the log-likelihood ratio of diagonal mixtures of {self.gaussians} Gaussians"
