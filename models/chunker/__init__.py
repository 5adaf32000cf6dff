"""The flat chunker: a structured perceptron over entropy-guided feature templates."""
