"""For /predict: `prompts` compares prompts, and `phrases` thresholds. `data/` is model-written."""
