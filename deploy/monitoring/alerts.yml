groups:
  - name: sparring
    rules:
      - record: run_role:sparring_restart_occasions:15m
        expr: |
          sum by (run, role) (
            changes(sparring_restarts_total[15m]) - resets(sparring_restarts_total[15m])
          )

      - alert: SparringDown
        expr: up{job="sparring"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.run }} has died or failed; `sparring status` says which"

      # Either side may wait for the other, so it is a stall only when both stand still.
      - alert: SparringStalled
        expr: |
          increase(sparring_games_total[10m]) == 0
          and increase(sparring_learner_steps_total[10m]) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.run }} is finishing no games and taking no steps"

      # A run's last alarm is scraped once, and still has to be seen in the morning.
      - alert: SparringRegression
        expr: last_over_time(sparring_alarm_active[1d]) == 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.run }} has a {{ $labels.kind }} alarm; see `sparring ladder`"

      # It counts occasions, not restarts: a lost machine restarts all its actors, two or three times.
      - alert: SparringCrashLoop
        expr: |
          run_role:sparring_restart_occasions:15m{role!="actor"} >= 4
          or run_role:sparring_restart_occasions:15m >= 20
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.run }} keeps restarting its {{ $labels.role }}"

      - alert: SparringStaleWeights
        expr: |
          sparring_staleness_versions > 20
          or (sparring_weights_age_seconds > 1800 and increase(sparring_games_total[10m]) > 0)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.run }} is playing with old weights"
