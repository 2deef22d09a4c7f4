"""A Spark cluster of two executor processes that listens on loopback only."""

import json
import os
import subprocess
from pathlib import Path

from support import ROOT

SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.master.rest.enabled": "false",
    "spark.cores.max": "2",
    "spark.scheduler.minRegisteredResourcesRatio": "1",  # or the first executor might do everything
    # The rest makes many tiny queries quicker.
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.adaptive.enabled": "false",
    "spark.log.level": "WARN",
    "spark.locality.wait": "0",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


class Spark:
    def __init__(self, prefix, scratch):
        installed = next(prefix.glob("lib/python*/site-packages/pyspark"))
        # Workers write under SPARK_HOME, so it is a private folder of links.
        self.home, self.scratch = scratch / "home", scratch
        self.home.mkdir()
        for name in "bin", "jars", "python":
            (self.home / name).symlink_to(installed / name)
        scala, = {jar.name.split("-")[2].rsplit(".", 2)[0] for jar in installed.glob("jars/scala-library-*.jar")}
        self.environment = os.environ | dict(
            SPARK_HOME=str(self.home), SPARK_SCALA_VERSION=scala, JAVA_HOME=str(prefix / "lib/jvm"),
            PYSPARK_PYTHON=str(prefix / "bin/python"), SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="127.0.0.1")

    def submit(self, script, *arguments):
        """What the script prints."""
        settings = [word for item in SETTINGS.items() for word in ("--conf", "=".join(item))]
        process = subprocess.run(
            [self.home / "bin/spark-submit", "--master", "local-cluster[2,1,1024]", *settings, script, *arguments],
            env=self.environment, cwd=self.scratch, capture_output=True, encoding="utf-8", timeout=800)
        assert process.returncode == 0, process.stdout[-8000:] + process.stderr[-3000:]
        return process.stdout

    def job(self, *arguments):
        return self.submit(ROOT / "tools/fleet_job.py", *arguments)

    def jobs(self, commands):
        """{name: output} for {name: arguments}, in one session."""
        given, outputs = self.scratch / "commands.json", self.scratch / "outputs.json"
        given.write_text(json.dumps(commands, default=str))
        self.submit(Path(__file__).with_name("spark_commands.py"), given, outputs)
        return json.loads(outputs.read_text())
