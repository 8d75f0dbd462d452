"""Experiments on kfoldbn's own defaults: its intervals, its prior, and when it uses EM."""
