# Alerts on Holdfire's metrics. The tests are in prometheus-alerts.test.yml.
#
# Every process reports the whole of a shared ledger, so gauges are joined with max. A counter may be
# above zero at its first scrape, which increase() does not see and "unless ... offset" does.
groups:
  - name: holdfire
    rules:
      - alert: HoldfireCallInDoubt
        expr: max by (job, gen_ai_tool_name) (holdfire_calls_in_doubt) > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} calls of {{ $labels.gen_ai_tool_name }} may or may not have happened."
          action: Find them with "ledger list", check the far side, and give each a verdict.

      # Keep the threshold below holdfire.window, after which a repeat runs again.
      - alert: HoldfireDoubtGettingOld
        expr: max by (job, gen_ai_tool_name) (holdfire_calls_in_doubt_age_seconds) > 300
        labels:
          severity: critical
        annotations:
          summary: "A call of {{ $labels.gen_ai_tool_name }} has been in doubt for {{ $value | humanizeDuration }}."
          action: Settle it with "ledger resolve", or keep it held with "ledger extend".

      - alert: HoldfireDoubtExpired
        expr: |
          max by (job) (
            increase(holdfire_ledger_expired_in_doubt_total[15m]) > 0
            or (holdfire_ledger_expired_in_doubt_total > 0 unless holdfire_ledger_expired_in_doubt_total offset 15m)
          )
        labels:
          severity: critical
        annotations:
          summary: A hold ended while its call was in doubt, so a repeat may write again.
          action: Find the expired calls with "ledger list", and check the far side for duplicates.

      - alert: HoldfireManyCallsEndInDoubt
        expr: |
          sum by (job, gen_ai_tool_name) (rate(holdfire_outcomes_total{holdfire_outcome=~"unknown|partial"}[10m]))
            / sum by (job, gen_ai_tool_name) (rate(holdfire_outcomes_total[10m]))
            > 0.05
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the attempts at {{ $labels.gen_ai_tool_name }} end in doubt."
          action: Group holdfire_outcomes_total by holdfire_outcome_reason to see why.

      - alert: HoldfireKeysForgotten
        expr: |
          max by (job, instance) (
            increase(holdfire_ledger_forgotten_total[15m]) > 0
            or (holdfire_ledger_forgotten_total > 0 unless holdfire_ledger_forgotten_total offset 15m)
          )
        labels:
          severity: warning
        annotations:
          summary: The memory ledger is full and forgets successes early, so their repeats run again.
          action: Raise holdfire.memory, or use a SQL ledger.

      - alert: HoldfireLedgerUnavailable
        expr: holdfire_ledger_available == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: The ledger is away or full, so writes are refused.
          action: The log of that process names the cause.
