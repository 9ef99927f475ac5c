"""Publishing a tagged or parallel corpus as a data set that Hugging Face ``datasets`` loads."""

from baat.sharing.publishing.building import build_dataset, publish
from baat.sharing.publishing.credits import Credit
from baat.sharing.publishing.dataset import Dataset
from baat.sharing.publishing.inputs import Part

__all__ = ["Credit", "Dataset", "Part", "build_dataset", "publish"]
