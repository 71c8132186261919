"""The data and scripts behind the judge of /poem: `collect` gathers lines, and `fit` fits it."""
