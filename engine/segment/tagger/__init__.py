"""The `tagger` method: BIES sequence labelling. `tagger` applies `network`, which `training` fits."""
