"""Items built from HKCanCor. Every gold is what the corpus's transcribers wrote down."""
