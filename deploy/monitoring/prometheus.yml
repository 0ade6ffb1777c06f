# `sparring monitor` copies this folder and keeps targets.json pointing at the run.
global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: sparring
    file_sd_configs:
      - files: [targets.json]
        refresh_interval: 10s
