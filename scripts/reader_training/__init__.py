"""What `train_reader.py` and `score_reader.py` are made of."""
