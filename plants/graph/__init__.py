"""The document, its node declarations, and the evaluator that turns it into geometry."""
