"""The Python side of the judge: loads one bot and relays its moves.

It runs on Python 3.6 and later. Every game pays for its imports, so it uses built-in
modules only (`posix` rather than `os`, `_json` rather than `json`) and quotes its types.
"""
