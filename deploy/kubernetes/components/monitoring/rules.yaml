# `spec` is a copy of deploy/prometheus/rules.yml, and a test keeps the two the same.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: driftwatch
  labels: {app.kubernetes.io/name: driftwatch}
spec:
  groups:
    - name: driftwatch
      rules:
        - alert: DriftwatchDown
          expr: max by (job, namespace) (up{job="driftwatch"}) == 0 or absent(up{job="driftwatch"})
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: driftwatch is down, so a fall in quality would go unseen
            description: No replica serves /metrics. The process or its store has failed; read its log.
            runbook_url: docs/runbook.md#driftwatchdown

        # An hour late, plus twice the last run's time. With no run to go by, six hours.
        - alert: DriftwatchRunOverdue
          expr: |
            time() - max by (namespace, watch, environment, tier) (driftwatch_next_run_timestamp_seconds)
            > (
              3600 + 2 * max by (namespace, watch, environment, tier) (driftwatch_run_duration_seconds)
              or 6 * 3600 * group by (namespace, watch, environment, tier) (driftwatch_next_run_timestamp_seconds)
            )
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: "{{ $labels.watch }}{{ with $labels.environment }}@{{ . }}{{ end }}: a {{ $labels.tier }} run is overdue"
            description: "It was due {{ $value | humanizeDuration }} ago. Next: driftwatch runs --watch {{ $labels.watch }}{{ with $labels.environment }} --env {{ . }}{{ end }}"
            runbook_url: docs/runbook.md#driftwatchrunoverdue

        - alert: DriftwatchOutboxStuck
          expr: max by (namespace, watch, environment, destination) (driftwatch_outbox_pending) > 0
          for: 15m
          labels:
            severity: critical
          annotations:
            summary: "{{ $labels.watch }}{{ with $labels.environment }}@{{ . }}{{ end }}: messages are not reaching {{ $labels.destination }}"
            description: "A page may be among them. Next: driftwatch status --watch {{ $labels.watch }}{{ with $labels.environment }} --env {{ . }}{{ end }}"
            runbook_url: docs/runbook.md#driftwatchoutboxstuck

        - alert: DriftwatchOutboxParked
          expr: max by (namespace, watch, environment, destination) (driftwatch_outbox_parked) > 0
          labels:
            severity: critical
          annotations:
            summary: "{{ $labels.watch }}{{ with $labels.environment }}@{{ . }}{{ end }}: {{ $labels.destination }} refused a message for good"
            description: "It may have been a page. Next: driftwatch status --watch {{ $labels.watch }}{{ with $labels.environment }} --env {{ . }}{{ end }}"
            runbook_url: docs/runbook.md#driftwatchoutboxparked

        # A warning, since driftwatch has paged already.
        - alert: DriftwatchBlind
          expr: max by (namespace, watch, environment) (driftwatch_incident_open{kind="blind"}) == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.watch }}{{ with $labels.environment }}@{{ . }}{{ end }}: quality is not being measured"
            description: "Next: driftwatch incidents list --watch {{ $labels.watch }}{{ with $labels.environment }} --env {{ . }}{{ end }}"
            runbook_url: docs/runbook.md#driftwatchblind

        # Only for a watch with no notifier, which has no outbox series. So nothing pages twice.
        - alert: DriftwatchIncidentOpen
          expr: |
            max by (namespace, watch, environment, kind) (driftwatch_incident_open) == 1
            unless on (namespace, watch, environment) driftwatch_outbox_pending
            unless on (namespace, watch, environment) driftwatch_pages == 0
          labels:
            severity: critical
          annotations:
            summary: "{{ $labels.watch }}{{ with $labels.environment }}@{{ . }}{{ end }}: a {{ $labels.kind }} incident is open"
            description: "Next: driftwatch incidents list --watch {{ $labels.watch }}{{ with $labels.environment }} --env {{ . }}{{ end }}"
            runbook_url: docs/runbook.md#driftwatchincidentopen

        - alert: DriftwatchReloadFailed
          expr: max by (namespace) (driftwatch_reload_failed) == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: driftwatch refused its new config, and would not survive a restart
            description: "It still runs the earlier one. Next: driftwatch validate"
            runbook_url: docs/runbook.md#driftwatchreloadfailed

        - alert: DriftwatchUnbaselined
          expr: max by (namespace, watch, environment) (driftwatch_unbaselined_cases) > 0
          for: 1d
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.watch }}{{ with $labels.environment }}@{{ . }}{{ end }}: some cases have no baseline, so their fall would not page"
            description: "Next: driftwatch baseline show --watch {{ $labels.watch }}{{ with $labels.environment }} --env {{ . }}{{ end }}"
            runbook_url: docs/runbook.md#driftwatchunbaselined

        - alert: DriftwatchSignalMissing
          expr: |
            max by (namespace, watch, environment, signal) (driftwatch_signal_pages)
            unless on (namespace, watch, environment, signal) driftwatch_signal
          for: 2d
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.watch }}{{ with $labels.environment }}@{{ . }}{{ end }}: no run gives {{ $labels.signal }}, so it would not page"
            description: "Next: driftwatch run --watch {{ $labels.watch }}{{ with $labels.environment }} --env {{ . }}{{ end }}"
            runbook_url: docs/runbook.md#driftwatchsignalmissing
