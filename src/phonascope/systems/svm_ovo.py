"""An SVM for each pair of classes."""

from typing import TYPE_CHECKING

from phonascope.systems.base import FitContext, Recipe
from phonascope.systems.svm import SvmSearch

if TYPE_CHECKING:
    from phonascope.classifiers.base import Classifier


class OneVsOne(SvmSearch, Recipe):
    def build(self, context: FitContext) -> "Classifier":
        return self.searched_svm(context, scheme="ovo")

    def describe(self) -> str:
        return "one-vs-one radial SVMs"
