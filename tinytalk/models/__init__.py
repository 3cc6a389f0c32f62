"""Chat back ends, embedders and downloads."""
