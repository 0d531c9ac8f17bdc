name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "0 15 * * 2" # after an ata's hour, so that the gate sees each new one

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - run: .ci/run

  qdrant:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    services:
      qdrant:
        image: qdrant/qdrant:v1.20.2
        ports: ["6333:6333"]
        options: >-
          --health-cmd "bash -c ': < /dev/tcp/127.0.0.1/6333'" --health-interval 5s --health-retries 12
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - run: uv run pytest tests/knowledge/index/test_generations.py
        env:
          COPOM_TEST_QDRANT_URL: http://127.0.0.1:6333

  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      # A pull request is gated on the sample, which asks nothing of the Banco Central.
      COPOM_SOURCE: ${{ github.event_name == 'pull_request' && 'sample' || 'bcb' }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - uses: actions/cache@v4
        with: # the mirror and the vectors, but no index: each run builds and gates its own
          path: |
            ~/.local/share/copom/mirror
            ~/.cache/copom/vectors
          key: corpus-${{ env.COPOM_SOURCE }}-${{ github.run_id }}
          restore-keys: corpus-${{ env.COPOM_SOURCE }}-
      - run: uv run copom reindex
      - name: Evaluate, with Claude writing and judging if there is a key
        run: uv run copom eval
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: docker compose -f deploy/compose.yaml config --quiet
        env:
          COPOM_API_TOKEN: unused
      - run: docker build -f deploy/Dockerfile -t copom .
      - name: Answer offline, which needs the models to be in the image
        run: docker run --rm --network none copom ask --source sample "O que diz a ata sobre o fiscal?"
