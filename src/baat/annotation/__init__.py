"""Making gold data with little of a speaker's time: active learning, pre-annotation and checks."""
