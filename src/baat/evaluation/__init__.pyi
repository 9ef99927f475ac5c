from .comparison.experiment import compare as compare
from .comparison.report import Comparison as Comparison
from .evaluating import evaluate as evaluate
from .score import Score as Score
