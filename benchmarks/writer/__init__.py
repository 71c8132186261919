"""The writer's benchmarks. `__main__` runs them.

speed       reading, writing and correcting, beside llama.cpp; `peer` drives that
remote      `correct` through a llama.cpp server whose model thinks
load        a short request behind long ones
perplexity  what 8 and 4 bits cost in accuracy
memory      the peak while serving, and while converting
"""
