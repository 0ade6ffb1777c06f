# For `promtool test rules`. Each alert has a run that must fire it and one that must not.
rule_files: [../../deploy/monitoring/alerts.yml]
evaluation_interval: 1m

tests:
  - name: a dead run, but not a quick resume
    interval: 1m
    input_series:
      - {series: 'up{job="sparring", run="dead"}', values: "1 1 0x9"}
      - {series: 'up{job="sparring", run="resumed"}', values: "1 1 1 1 1 0 1x9"}
    alert_rule_test:
      - eval_time: 5m
        alertname: SparringDown
        exp_alerts:
          - exp_labels: {job: sparring, run: dead, severity: critical}
            exp_annotations: {summary: "dead has died or failed; `sparring status` says which"}

  - name: a stall, but not a learner catching up
    interval: 1m
    input_series:
      - {series: 'sparring_games_total{run="stalled"}', values: "0+100x5 500x30"}
      - {series: 'sparring_learner_steps_total{run="stalled"}', values: "0+10x5 50x30"}
      - {series: 'sparring_games_total{run="behind"}', values: "0+100x5 500x30"}
      - {series: 'sparring_learner_steps_total{run="behind"}', values: "0+10x35"}
    alert_rule_test:
      - {eval_time: 10m, alertname: SparringStalled, exp_alerts: []}
      - eval_time: 25m
        alertname: SparringStalled
        exp_alerts:
          - exp_labels: {run: stalled, severity: critical}
            exp_annotations: {summary: stalled is finishing no games and taking no steps}

  - name: a regression, while its alarm holds
    interval: 1m
    input_series:
      - {series: 'sparring_alarm_active{run="demo", kind="fall"}', values: "0 0 1 1 0 0"}
      - {series: 'sparring_alarm_active{run="demo", kind="cycle"}', values: "0x5"}
    alert_rule_test:
      - eval_time: 3m
        alertname: SparringRegression
        exp_alerts:
          - exp_labels: {run: demo, kind: fall, severity: warning}
            exp_annotations: {summary: "demo has a fall alarm; see `sparring ladder`"}
      - {eval_time: 5m, alertname: SparringRegression, exp_alerts: []}

  - name: a regression in a run's last scrape
    interval: 1m
    input_series:
      - {series: 'sparring_alarm_active{run="ended", kind="fall"}', values: "0 0 1 stale"}
    alert_rule_test:
      - eval_time: 8h
        alertname: SparringRegression
        exp_alerts:
          - exp_labels: {run: ended, kind: fall, severity: warning}
            exp_annotations: {summary: "ended has a fall alarm; see `sparring ladder`"}

  - name: a crash loop, but not lost machines or a resume
    interval: 30s
    input_series:
      - series: 'sparring_restarts_total{run="demo", role="learner", cause="died"}'
        values: "0 1 2 3 4x26"
      - series: 'sparring_restarts_total{run="demo", role="server", cause="hung"}'
        values: "0 1 2 3 4x26"
      - series: 'sparring_restarts_total{run="lost-gpu", role="server", cause="died"}'
        values: "0 4 8 12x27"
      - series: 'sparring_restarts_total{run="demo", role="store", cause="died"}'
        values: "0 1 2 3 0x26"
      - series: 'sparring_restarts_total{run="demo", role="actor", cause="died"}'
        values: "0+16x8 128x22"
      - series: 'sparring_restarts_total{run="bad-machine", role="actor", cause="failed"}'
        values: "0+16x30"
    alert_rule_test:
      - eval_time: 12m
        alertname: SparringCrashLoop
        exp_alerts:
          - exp_labels: {run: demo, role: learner, severity: critical}
            exp_annotations: {summary: demo keeps restarting its learner}
          - exp_labels: {run: demo, role: server, severity: critical}
            exp_annotations: {summary: demo keeps restarting its server}
          - exp_labels: {run: bad-machine, role: actor, severity: critical}
            exp_annotations: {summary: bad-machine keeps restarting its actor}

  - name: weights that lag or are not replaced, but not a run with no actors
    interval: 1m
    input_series:
      - {series: 'sparring_staleness_versions{run="lagging"}', values: "30x60"}
      - {series: 'sparring_staleness_versions{run="silent"}', values: "0x60"}
      - {series: 'sparring_weights_age_seconds{run="silent"}', values: "0+60x60"}
      - {series: 'sparring_games_total{run="silent"}', values: "0+100x60"}
      - {series: 'sparring_weights_age_seconds{run="idle"}', values: "0+60x60"}
      - {series: 'sparring_games_total{run="idle"}', values: "0x60"}
    alert_rule_test:
      - eval_time: 50m
        alertname: SparringStaleWeights
        exp_alerts:
          - exp_labels: {run: lagging, severity: warning}
            exp_annotations: {summary: lagging is playing with old weights}
          - exp_labels: {run: silent, severity: warning}
            exp_annotations: {summary: silent is playing with old weights}
