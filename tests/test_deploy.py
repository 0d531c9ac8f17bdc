"""The files that only Docker and GitHub run must name code that exists."""

import re
from pathlib import Path
from unittest.mock import patch

import yaml

ROOT = Path(__file__).parents[1]


def test_the_image_warms_the_models_with_code_that_runs():
    dockerfile = (ROOT / "deploy" / "Dockerfile").read_text().replace("\\\n", "")
    (program,) = re.findall(r'^RUN python -c "(.*)"$', dockerfile, re.MULTILINE)
    with patch("knowledge.index.encoders.Encoders", autospec=True) as encoders:
        exec(program, {})
    encoders.return_value.warm.assert_called_once_with()


def test_the_qdrant_job_runs_the_tests_that_use_its_server():
    jobs = yaml.safe_load((ROOT / ".github" / "workflows" / "ci.yaml").read_text())["jobs"]
    step = jobs["qdrant"]["steps"][-1]
    (variable,) = step["env"]
    assert variable in (ROOT / step["run"].split()[-1]).read_text()
