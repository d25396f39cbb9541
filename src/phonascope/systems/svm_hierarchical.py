"""An SVM that detects disorder, then one that tells the disorders apart. Each picks its own layer, C and gamma."""

from typing import TYPE_CHECKING

from phonascope.systems.base import FitContext, Recipe
from phonascope.systems.svm import SvmSearch

if TYPE_CHECKING:
    from phonascope.classifiers.base import Classifier


class HierarchicalSvm(SvmSearch, Recipe):
    hierarchical = True

    def build(self, context: FitContext) -> "Classifier":
        return self.searched_svm(context)

    def describe(self) -> str:
        return "hierarchical radial SVMs"
