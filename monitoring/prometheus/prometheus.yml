# Copy the job and the rule file into your own Prometheus settings.
global:
  scrape_interval: 30s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: skep
    authorization:
      credentials_file: skep-token   # holds SKEP_TOKEN, or a copy of .skep/token
    static_configs:
      - targets: ["127.0.0.1:8080"]
