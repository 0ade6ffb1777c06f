"""What watches a run: metrics.jsonl, Prometheus, Grafana and wandb."""
