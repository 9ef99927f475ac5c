from .translator import Translator as Translator
from .workflows import load as load
from .workflows import pairs_of as pairs_of
from .workflows import score as score
from .workflows import train as train
