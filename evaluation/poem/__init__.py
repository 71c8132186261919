"""Behind /poem: `examples` teaches the adapter, `collect` gathers lines to label, and `fit` fits the judge."""
