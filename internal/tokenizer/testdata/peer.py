"""Hugging Face's tokenizer, for comparison: peer.py TOKENIZER < TEXTS.

Reads a JSON list of texts. Writes each one's ids, and the CPU time that finding them took.
"""

import json
import sys
import time

from tokenizers import Tokenizer

tokenizer = Tokenizer.from_file(sys.argv[1])
ids, spent = [], 0
for text in json.load(sys.stdin.buffer):
    start = time.process_time_ns()
    (encoding,) = tokenizer.encode_batch_fast([text], add_special_tokens=False)  # its fastest call: no offsets
    spent += time.process_time_ns() - start
    ids.append(encoding.ids)
print(json.dumps({"ids": ids, "nanoseconds": spent}))
