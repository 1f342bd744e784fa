"""Empties the folders of packages that describe_interpreter.py names on stdin. For an image's build only."""

import json
import os
import shutil
import sys

if __name__ == "__main__":
    for folder in json.load(sys.stdin)["packages"]:
        if os.path.isdir(folder):
            shutil.rmtree(folder)
            os.mkdir(folder)
