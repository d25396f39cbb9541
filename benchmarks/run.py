"""Time phonascope beside the plain script, and print the table of docs/speed.md. Run it on an idle machine."""

import argparse
import importlib
import os
import subprocess
import sys
from pathlib import Path

TOPICS = ("commands", "scale", "studies", "encoder", "glottal", "clinic")
SYNTHETIC = ("scale",)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("topics", nargs="*", default=TOPICS, help=f"any of {', '.join(TOPICS)}")
parser.add_argument("--corpora", type=Path, default=os.environ.get("PHONASCOPE_CORPORA", "../shared/corpora"))
parser.add_argument("--rows", action="store_true", help=argparse.SUPPRESS)
arguments = parser.parse_args()

os.environ |= {"TRANSFORMERS_VERBOSITY": "error", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
if not arguments.rows:
    print("| Work | Seconds | Baseline | Ratio | Note |\n|---|--:|--:|--:|---|", flush=True)
for topic in arguments.topics:
    if topic not in SYNTHETIC and not arguments.corpora.is_dir():
        print(f"{topic} was not measured: there are no real recordings in {arguments.corpora}", file=sys.stderr)
    elif not arguments.rows:
        # A process of its own, since a command's peak memory starts from that of the process that ran it.
        subprocess.run([sys.executable, __file__, topic, "--rows", "--corpora", arguments.corpora], check=True)
    else:
        for found in importlib.import_module(topic).measure(arguments.corpora.resolve()):
            ours, baseline = found["seconds"], found["baseline_seconds"]
            beside = f"{baseline:.1f} | {baseline / ours:.2f}" if baseline else " | "
            print(f"| {found['work']} | {ours:.{2 if ours < 10 else 1}f} | {beside} | {found['note']} |", flush=True)
