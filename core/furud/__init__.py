"""FuRud: rules that rescore class probabilities, their search and their evaluation."""
