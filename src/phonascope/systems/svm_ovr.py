"""An SVM for each class against all the others."""

from typing import TYPE_CHECKING

from phonascope.systems.base import FitContext, Recipe
from phonascope.systems.svm import SvmSearch

if TYPE_CHECKING:
    from phonascope.classifiers.base import Classifier


class OneVsRest(SvmSearch, Recipe):
    def build(self, context: FitContext) -> "Classifier":
        return self.searched_svm(context, scheme="ovr")

    def describe(self) -> str:
        return "one-vs-rest radial SVMs"
