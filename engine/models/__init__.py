"""Pretrained models: fetched once, converted once, and run in fair turns.

language                a causal model that scores and extends many branches of one text
masked, cross_encoder   encoders that fill a gap, and that judge entailment
writer/                 a model that does as it is told, here or on a server
runtime/                what runs them
"""
