# For a Prometheus on the stack's network. Docker's DNS gives one address for each replica of a service.
global:
  scrape_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: poque
    dns_sd_configs:
      - names: [gateway, tournament, table, dealer, evaluator, archive, bots]
        type: A
        port: 9895
        refresh_interval: 15s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
