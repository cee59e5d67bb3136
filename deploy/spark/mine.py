"""Mine history dumps on Spark, one file a task, into one Parquet data set."""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from pyspark import RDD, SparkFiles, StorageLevel, TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import BooleanType, DataType, DoubleType, StructField, StructType, TimestampType

# The columns are whatever the binary writes. These are the ones whose type JSON may not show.
TYPES: dict[str, DataType] = {
    "timestamp": TimestampType(),
    "similarity": DoubleType(),
    "remover_changed_prose": BooleanType(),
}


class Line(NamedTuple):
    """A row as JSON, or else what went wrong with a file."""

    text: str
    fault: bool = False


def local_copy(uri: str, scratch: Path) -> Path:
    """Return a file that holds the dump. A pipe would not do for 7z."""
    parts = urlsplit(uri)
    if parts.scheme == "file":
        return Path(unquote(parts.path))
    copy = scratch / "dump"
    subprocess.run(["hadoop", "fs", "-get", unquote(uri), copy], check=True)
    return copy


def mine_file(binary_name: str, uri: str) -> Iterator[Line]:
    """Mine one dump into a store of its own, and yield its rows."""
    task = TaskContext.get()
    env = os.environ | {"GOMAXPROCS": str(task.cpus() if task else 1)}
    binary = SparkFiles.get(binary_name)
    with TemporaryDirectory(prefix="puffwatch") as scratch:
        store = ["--data-dir", scratch]
        dump = str(local_copy(uri, Path(scratch)))
        command = [binary, "mine", "--no-edits", dump, *store]
        mined = subprocess.run(command, env=env, stderr=subprocess.PIPE, errors="replace")
        complaint = mined.stderr.partition("puffwatch: ")[2].strip()
        if mined.returncode == 1 and complaint.startswith(dump):
            yield Line(unquote(uri) + complaint.removeprefix(dump), fault=True)
        elif mined.returncode != 0:  # no fault of the file, so Spark should try again
            raise RuntimeError(f"{uri}: puffwatch ended with status {mined.returncode}: {mined.stderr}")

        with subprocess.Popen([binary, "export", "sets", *store], env=env, stdout=subprocess.PIPE) as export:
            yield from (Line(row.decode()) for row in export.stdout or ())
        if export.returncode != 0:
            raise subprocess.CalledProcessError(export.returncode, export.args)


def table(spark: SparkSession, rows: "RDD[str]") -> DataFrame:
    """Read JSON rows, with every column that any of them has."""
    found = spark.read.json(rows).schema
    types = {field.name: field.dataType for field in found} | TYPES
    schema = StructType([StructField(name, kind) for name, kind in types.items()])
    return spark.read.json(rows, schema, mode="FAILFAST")


def run(spark: SparkSession, binary: Path, dumps: list[str], out: str) -> list[str]:
    """Write the data set, and return the faults of the files that broke."""
    files = sorted(set(spark.read.format("binaryFile").load(dumps).inputFiles()))
    if not files:
        return [f"no files in {' '.join(dumps)}"]
    # A folder that exists or cannot be written is refused now, not after hours of mining.
    spark.range(0).write.option("mapreduce.fileoutputcommitter.marksuccessfuljobs", False).parquet(out)
    spark.sparkContext.addFile(str(binary.resolve()))
    lines = spark.sparkContext.parallelize(files, len(files)).flatMap(partial(mine_file, binary.resolve().name))
    lines.persist(StorageLevel.DISK_ONLY)  # read three times, mined once
    rows = lines.filter(lambda line: not line.fault).map(lambda line: line.text)
    table(spark, rows).write.parquet(out, mode="overwrite", compression="zstd")
    return [line.text for line in lines.filter(lambda line: line.fault).collect()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", nargs="+", metavar="DUMP", help="a file, folder or glob, as Spark reads them")
    parser.add_argument("--binary", required=True, type=Path, help="puffwatch, built for the executors")
    parser.add_argument("--out", required=True, help="a new folder for the data set")
    args = parser.parse_args()
    builder = SparkSession.Builder().appName("puffwatch mine")
    with builder.config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS").getOrCreate() as spark:
        faults = run(spark, args.binary, args.dumps, args.out)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
