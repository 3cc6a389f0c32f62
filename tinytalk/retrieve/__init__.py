"""Recall: policy, ranking, the graph and lookups."""
