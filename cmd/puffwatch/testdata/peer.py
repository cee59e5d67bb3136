"""Find a history's reverts and tagged revisions the usual way: mwxml, mwreverts and a regex.

Reads the export's path from stdin, as JSON. Prints its counts and the CPU seconds taken.
Given the name of a function of pipeline.py, it calls that with the JSON's fields instead.
"""

import hashlib
import importlib
import json
import re
import sys
import time
from pathlib import Path

import mwreverts
import mwxml

TAG = re.compile(r"\{\{\s*(?i:advert|autobiography|fanpov|peacock|weasel)[^{}]*\}\}")


def mine(path):
    counts = {"revisions": 0, "reverts": 0, "tagged": 0}
    with Path(path).open("rb") as file:
        for page in mwxml.Dump.from_file(file):
            detector = mwreverts.Detector(radius=15)
            for revision in page:
                text = revision.text or ""
                digest = revision.sha1 or hashlib.sha1(text.encode()).digest()
                counts["revisions"] += 1
                counts["reverts"] += detector.process(digest, revision.id) is not None
                counts["tagged"] += bool(TAG.findall(text))
    return counts


if __name__ == "__main__":
    question, start = json.load(sys.stdin), time.process_time()
    if len(sys.argv) > 1:
        answer = getattr(importlib.import_module("pipeline"), sys.argv[1])(**question)
    else:
        answer = {**mine(question), "seconds": time.process_time() - start}
    json.dump(answer, sys.stdout)
