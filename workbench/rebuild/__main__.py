"""python -m workbench.rebuild [--chinese-poetry FOLDER] [--unicode FOLDER]"""

import argparse
from pathlib import Path

from workbench.corpus.poems import shipped_poems
from workbench.rebuild.corpus import write_fingerprints, write_forms, write_poems
from workbench.rebuild.counterparts import write_counterparts
from workbench.rebuild.readings import write_readings
from workbench.rebuild.unicode_tables import write_radicals, write_standard_characters

parser = argparse.ArgumentParser(prog="python -m workbench.rebuild", description="Rebuild resources/.")
parser.add_argument("--chinese-poetry", type=Path, help="the unpacked npm package; else the poems stay")
parser.add_argument("--unicode", type=Path, help="Unicode's data files; else their two tables stay")
arguments = parser.parse_args()
if arguments.chinese_poetry:
    write_poems(arguments.chinese_poetry)
if arguments.unicode:
    write_radicals(arguments.unicode / "EquivalentUnifiedIdeograph.txt")
    write_standard_characters(arguments.unicode / "Unihan_OtherMappings.txt.bz2")
poems = shipped_poems()
for write in (write_forms, write_fingerprints, write_readings, write_counterparts):
    write(poems)
