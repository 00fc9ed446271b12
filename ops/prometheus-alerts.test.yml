# Run with: promtool test rules prometheus-alerts.test.yml
rule_files:
  - prometheus-alerts.yml

tests:
  - name: A healthy service raises nothing
    interval: 1m
    input_series:
      - { series: 'holdfire_calls_in_doubt{job="shop",instance="a",gen_ai_tool_name="charge"}', values: 0x40 }
      - { series: 'holdfire_calls_in_doubt_age_seconds{job="shop",instance="a",gen_ai_tool_name="charge"}', values: 0x40 }
      - { series: 'holdfire_ledger_expired_in_doubt_total{job="shop",instance="a"}', values: 0x40 }
      - { series: 'holdfire_ledger_forgotten_total{job="shop",instance="a"}', values: 0x40 }
      - { series: 'holdfire_ledger_available{job="shop",instance="a"}', values: 1x40 }
      - { series: 'holdfire_outcomes_total{job="shop",gen_ai_tool_name="charge",holdfire_outcome="applied"}', values: 0+99x40 }
      - { series: 'holdfire_outcomes_total{job="shop",gen_ai_tool_name="charge",holdfire_outcome="unknown"}', values: 0+1x40 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 1m, exp_samples: [] }
      - { expr: ALERTS, eval_time: 40m, exp_samples: [] }

  - name: Replicas that share a ledger raise one alert, which ends with the verdict
    interval: 1m
    input_series:
      - { series: 'holdfire_calls_in_doubt{job="shop",instance="a",gen_ai_tool_name="charge"}', values: 4x6 0 }
      - { series: 'holdfire_calls_in_doubt{job="shop",instance="b",gen_ai_tool_name="charge"}', values: 4x6 0 }
      - { series: 'holdfire_calls_in_doubt_age_seconds{job="shop",instance="a",gen_ai_tool_name="charge"}', values: 0+60x6 0 }
    alert_rule_test:
      - { alertname: HoldfireCallInDoubt, eval_time: 0m }
      - alertname: HoldfireCallInDoubt
        eval_time: 1m
        exp_alerts:
          - exp_labels: { job: shop, gen_ai_tool_name: charge, severity: warning }
            exp_annotations:
              summary: 4 calls of charge may or may not have happened.
              action: Find them with "ledger list", check the far side, and give each a verdict.
      - { alertname: HoldfireDoubtGettingOld, eval_time: 5m }
      - alertname: HoldfireDoubtGettingOld
        eval_time: 6m
        exp_alerts:
          - exp_labels: { job: shop, gen_ai_tool_name: charge, severity: critical }
            exp_annotations:
              summary: A call of charge has been in doubt for 6m 0s.
              action: Settle it with "ledger resolve", or keep it held with "ledger extend".
    promql_expr_test:
      - { expr: ALERTS, eval_time: 7m, exp_samples: [] }

  - name: A loss is seen when a counter rises, and when it begins above zero
    interval: 1m
    input_series:
      - { series: 'holdfire_ledger_expired_in_doubt_total{job="rises",instance="a"}', values: 0x19 1x30 }
      - { series: 'holdfire_ledger_expired_in_doubt_total{job="begins",instance="b"}', values: _x20 3x30 }
      - { series: 'holdfire_ledger_forgotten_total{job="rises",instance="a"}', values: 0x19 1x30 }
      - { series: 'holdfire_ledger_forgotten_total{job="begins",instance="b"}', values: _x20 3x30 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 19m, exp_samples: [] }
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 21m
        exp_samples:
          - { labels: '{alertname="HoldfireDoubtExpired",job="rises"}', value: 1 }
          - { labels: '{alertname="HoldfireDoubtExpired",job="begins"}', value: 1 }
          - { labels: '{alertname="HoldfireKeysForgotten",job="rises"}', value: 1 }
          - { labels: '{alertname="HoldfireKeysForgotten",job="begins"}', value: 1 }
      - { expr: ALERTS, eval_time: 40m, exp_samples: [] }

  - name: A lasting share of doubts fires, and so does a ledger that stays away
    interval: 1m
    input_series:
      - { series: 'holdfire_outcomes_total{job="shop",gen_ai_tool_name="charge",holdfire_outcome="applied"}', values: 0+9x20 }
      - { series: 'holdfire_outcomes_total{job="shop",gen_ai_tool_name="charge",holdfire_outcome="partial"}', values: 0+1x20 }
      - { series: 'holdfire_ledger_available{job="shop",instance="a"}', values: 1 0 1x10 0x10 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 1m, exp_samples: [] }
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 10m, exp_samples: [] }
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HoldfireManyCallsEndInDoubt"}', value: 1 }
          - { labels: '{alertname="HoldfireLedgerUnavailable"}', value: 1 }
