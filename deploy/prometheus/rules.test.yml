# promtool test rules rules.test.yml
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: a restart is no outage, but five minutes down is
    interval: 1m
    input_series:
      - {series: 'up{job="driftwatch", instance="a"}', values: 1 0 0 0 1 0x10 1}
    alert_rule_test:
      - {alertname: DriftwatchDown, eval_time: 3m}
      - {alertname: DriftwatchDown, eval_time: 9m}
      - alertname: DriftwatchDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: driftwatch, severity: critical}
            exp_annotations: &down
              summary: driftwatch is down, so a fall in quality would go unseen
              description: No replica serves /metrics. The process or its store has failed; read its log.
              runbook_url: docs/runbook.md#driftwatchdown
      - {alertname: DriftwatchDown, eval_time: 16m}

  - name: a daemon that is no longer discovered is down
    interval: 1m
    input_series:
      - {series: 'up{job="driftwatch", instance="a"}', values: 1 1 stale}
    alert_rule_test:
      - alertname: DriftwatchDown
        eval_time: 8m
        exp_alerts:
          - {exp_labels: {job: driftwatch, severity: critical}, exp_annotations: *down}

  - name: one replica is enough, but another namespace's is not
    interval: 1m
    input_series:
      - {series: 'up{job="driftwatch", namespace="shop", instance="a"}', values: 0x10}
      - {series: 'up{job="driftwatch", namespace="shop", instance="b"}', values: 1x10}
      - {series: 'up{job="driftwatch", namespace="help", instance="c"}', values: 0x10}
    alert_rule_test:
      - alertname: DriftwatchDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: driftwatch, namespace: help, severity: critical}
            exp_annotations: *down

  - name: a run is overdue by its own usual length, and once for all replicas
    interval: 1m
    input_series:
      - {series: 'driftwatch_next_run_timestamp_seconds{watch="bot", tier="smoke", instance="a"}', values: 0x100 86400x300}
      - {series: 'driftwatch_next_run_timestamp_seconds{watch="bot", tier="smoke", instance="b"}', values: 0x100 86400x300}
      - {series: 'driftwatch_run_duration_seconds{watch="bot", tier="smoke", instance="a"}', values: 20x400}
      - {series: 'driftwatch_next_run_timestamp_seconds{watch="bot", tier="full", instance="a"}', values: 0x400}
      - {series: 'driftwatch_run_duration_seconds{watch="bot", tier="full", instance="a"}', values: 10800x400}
      - {series: 'driftwatch_next_run_timestamp_seconds{watch="bot", tier="holdout", instance="a"}', values: 0x400}
    alert_rule_test:
      - {alertname: DriftwatchRunOverdue, eval_time: 70m}
      - alertname: DriftwatchRunOverdue
        eval_time: 75m
        exp_alerts:
          - exp_labels: {watch: bot, tier: smoke, severity: critical}
            exp_annotations:
              summary: "bot: a smoke run is overdue"
              description: "It was due 1h 15m 0s ago. Next: driftwatch runs --watch bot"
              runbook_url: docs/runbook.md#driftwatchrunoverdue
      - {alertname: DriftwatchRunOverdue, eval_time: 6h}
      - alertname: DriftwatchRunOverdue
        eval_time: 6h15m
        exp_alerts:
          - exp_labels: {watch: bot, tier: holdout, severity: critical}
            exp_annotations:
              summary: "bot: a holdout run is overdue"
              description: "It was due 6h 15m 0s ago. Next: driftwatch runs --watch bot"
              runbook_url: docs/runbook.md#driftwatchrunoverdue

  - name: a short wait is retried quietly, but a refusal is told at once
    interval: 1m
    input_series:
      - {series: 'driftwatch_outbox_pending{watch="bot", destination="slack"}', values: 1x9 0 2x20}
      - {series: 'driftwatch_outbox_pending{watch="bot", destination="webhook"}', values: 0x30}
      - {series: 'driftwatch_outbox_parked{watch="bot", destination="webhook"}', values: 0 0 1}
    alert_rule_test:
      - {alertname: DriftwatchOutboxStuck, eval_time: 25m}
      - alertname: DriftwatchOutboxStuck
        eval_time: 26m
        exp_alerts:
          - exp_labels: {watch: bot, destination: slack, severity: critical}
            exp_annotations:
              summary: "bot: messages are not reaching slack"
              description: "A page may be among them. Next: driftwatch status --watch bot"
              runbook_url: docs/runbook.md#driftwatchoutboxstuck
      - {alertname: DriftwatchOutboxParked, eval_time: 1m}
      - alertname: DriftwatchOutboxParked
        eval_time: 2m
        exp_alerts:
          - exp_labels: {watch: bot, destination: webhook, severity: critical}
            exp_annotations:
              summary: "bot: webhook refused a message for good"
              description: "It may have been a page. Next: driftwatch status --watch bot"
              runbook_url: docs/runbook.md#driftwatchoutboxparked

  - name: an incident pages from here only where driftwatch has no notifier
    interval: 1m
    input_series:
      - {series: 'driftwatch_incident_open{watch="told", kind="drift"}', values: 1x20}
      - {series: 'driftwatch_incident_open{watch="told", kind="blind"}', values: 1x20}
      - {series: 'driftwatch_outbox_pending{watch="told", destination="slack"}', values: 0x20}
      - {series: 'driftwatch_incident_open{watch="mute", kind="drift"}', values: 1x20}
      - {series: 'driftwatch_incident_open{watch="mute", kind="blind"}', values: 0x20}
    alert_rule_test:
      - alertname: DriftwatchIncidentOpen
        eval_time: 1m
        exp_alerts:
          - exp_labels: {watch: mute, kind: drift, severity: critical}
            exp_annotations:
              summary: "mute: a drift incident is open"
              description: "Next: driftwatch incidents list --watch mute"
              runbook_url: docs/runbook.md#driftwatchincidentopen
      - {alertname: DriftwatchBlind, eval_time: 14m}
      - alertname: DriftwatchBlind
        eval_time: 15m
        exp_alerts:
          - exp_labels: {watch: told, severity: warning}
            exp_annotations:
              summary: "told: quality is not being measured"
              description: "Next: driftwatch incidents list --watch told"
              runbook_url: docs/runbook.md#driftwatchblind

  - name: a bad config is one alert for all watches
    interval: 1m
    input_series:
      - {series: 'driftwatch_reload_failed{watch="a"}', values: 1x15 0}
      - {series: 'driftwatch_reload_failed{watch="b"}', values: 1x15 0}
    alert_rule_test:
      - {alertname: DriftwatchReloadFailed, eval_time: 14m}
      - alertname: DriftwatchReloadFailed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: driftwatch refused its new config, and would not survive a restart
              description: "It still runs the earlier one. Next: driftwatch validate"
              runbook_url: docs/runbook.md#driftwatchreloadfailed
      - {alertname: DriftwatchReloadFailed, eval_time: 16m}

  - name: new cases have a day to get their baseline
    interval: 1m
    input_series:
      - {series: 'driftwatch_unbaselined_cases{watch="new"}', values: 3x1440}
      - {series: 'driftwatch_unbaselined_cases{watch="old"}', values: 0x1440}
    alert_rule_test:
      - {alertname: DriftwatchUnbaselined, eval_time: 23h}
      - alertname: DriftwatchUnbaselined
        eval_time: 24h
        exp_alerts:
          - exp_labels: {watch: new, severity: warning}
            exp_annotations:
              summary: "new: some cases have no baseline, so their fall would not page"
              description: "Next: driftwatch baseline show --watch new"
              runbook_url: docs/runbook.md#driftwatchunbaselined

  - name: a named signal that no run gives is reported after two days
    interval: 1m
    input_series:
      - {series: 'driftwatch_signal_pages{watch="bot", signal="cost"}', values: 1x2900}
      - {series: 'driftwatch_signal_pages{watch="bot", signal="latency"}', values: 1x2900}
      - {series: 'driftwatch_signal{watch="bot", tier="full", signal="latency"}', values: 2x2900}
    alert_rule_test:
      - {alertname: DriftwatchSignalMissing, eval_time: 47h}
      - alertname: DriftwatchSignalMissing
        eval_time: 48h10m
        exp_alerts:
          - exp_labels: {watch: bot, signal: cost, severity: warning}
            exp_annotations:
              summary: "bot: no run gives cost, so it would not page"
              description: "Next: driftwatch run --watch bot"
              runbook_url: docs/runbook.md#driftwatchsignalmissing
