name: Prepare
description: Install the locked dependencies, and restore the converted models.
runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@v6
      with:
        python-version: "3.11"
    - run: uv sync --locked
      shell: bash
    - uses: actions/cache@v4
      with:
        path: ~/.cache/copom/models
        key: models-${{ hashFiles('knowledge/index/models.py') }}
