# What `poque status` names, for Prometheus. The runbook in docs/operations.md says what to do about each `reason`.
groups:
  - name: poque
    rules:
      # All that replicas find for themselves: cut links, stalled tables, the certificate, the archive, the disk.
      - alert: PoqueProblem
        expr: poque_problem == 1
        labels: { severity: critical }
        annotations:
          summary: "The {{ $labels.service }} at {{ $labels.instance }} reports {{ $labels.reason }}."

      # A container that has stopped leaves Docker's DNS, and so has no `up` at all.
      - alert: PoqueServiceDown
        expr: |
          absent(poque_ready{service="gateway"})
          or absent(poque_ready{service="tournament"})
          or absent(poque_ready{service="table"})
          or absent(poque_ready{service="dealer"})
          or absent(poque_ready{service="evaluator"})
          or absent(poque_ready{service="archive"})
          or absent(poque_ready{service="bots"})
        for: 30s
        labels: { severity: critical, reason: SERVICE_DOWN }
        annotations:
          summary: "No {{ $labels.service }} replica is up."

      - alert: PoqueReplicaLost
        expr: up{job="poque"} == 0 or poque_ready == 0
        for: 30s
        labels: { severity: warning, reason: REPLICA_LOST }
        annotations:
          summary: "The {{ $labels.service }} at {{ $labels.instance }} is dead, hung or cut off from Redis."

      - alert: PoqueRedisDown
        expr: max(poque_ready) == 0
        for: 30s
        labels: { severity: critical, reason: REDIS_DOWN }
        annotations:
          summary: "No replica reaches Redis."

      - alert: PoqueKeepsDying
        expr: changes(process_start_time_seconds{job="poque"}[10m]) >= 3
        labels: { severity: critical, reason: KEEPS_DYING }
        annotations:
          summary: "The {{ $labels.service }} at {{ $labels.instance }} keeps dying."

      - alert: PoqueRedisNearlyFull
        expr: max(poque_redis_memory_bytes / (poque_redis_max_memory_bytes > 0)) >= 0.9
        labels: { severity: critical, reason: REDIS_NEARLY_FULL }
        annotations:
          summary: "Redis is at {{ $value | humanizePercentage }} of its maximum."
